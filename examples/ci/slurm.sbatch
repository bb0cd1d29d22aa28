#!/bin/bash
#SBATCH --job-name=cuda-check
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --gpus-per-node=1
#SBATCH --time=00:20:00
# Builds for the GPUs of every node in the job, and fails unless the kernel passes on each.
# From the project's folder, on a file system that the nodes share:
#   sbatch slurm.sbatch ENVIRONMENT
set -euo pipefail

cmake -B build --fresh -DCondaCUDA_ENV="$1" -DCondaCUDA_DEVICE_CHECK=REQUIRED -DCondaCUDA_LAUNCHER=srun
cmake --build build --parallel
ctest --test-dir build --output-on-failure --output-junit tests.xml
