#!/bin/bash
#SBATCH -J "half
sleep 3000
