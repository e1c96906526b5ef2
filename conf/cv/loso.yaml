name: loso # leave one subject out
