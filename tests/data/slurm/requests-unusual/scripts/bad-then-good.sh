#!/bin/bash
#SBATCH -t soon
#SBATCH -t 5
sleep 3000
