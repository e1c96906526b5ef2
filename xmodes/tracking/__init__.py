"""Run folders, saved models, reports and MLflow. Only this package knows MLflow."""
