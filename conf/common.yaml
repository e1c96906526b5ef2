seed: 0
n_jobs: null # threads; null for all cores
figures: true # false saves the seconds of drawing in each run

tracking:
  experiment: ${oc.env:MLFLOW_EXPERIMENT_NAME,xmodes-${task}} # null leaves the run out of MLflow
  upload: false # also send models, reports, figures and tables to a remote server

hydra:
  run:
    dir: runs/${now:%Y-%m-%d_%H-%M-%S_%f}_${hydra.job.config_name}
  sweep:
    dir: ${hydra.run.dir}
  job:
    name: xmodes-${hydra.job.config_name}
  # Hydra writes nothing into a job's folder, which may turn out to hold another run.
  output_subdir: null
  job_logging:
    root: null
  hydra_logging:
    root: null
  callbacks:
    sweep:
      _target_: xmodes.cli.app.SweepCallback
  help:
    template: |
      usage: xmodes ${hydra.job.config_name} [-m] [GROUP=OPTION ...] [KEY=VALUE ...]

        -m                  sweep: seed=0,1,2 tries each value, and 'GROUP=glob(*)' every option
        hydra.run.dir=DIR   write the run to DIR, or go on with the one that stopped there
        --cfg job           show the config and stop
        --hydra-help        Hydra's own flags

      Groups, and their options:

      $APP_CONFIG_GROUPS
      Keys, and their values:

      $CONFIG
