#!/bin/bash
#PBS -N pro
#PBS -q cpu
#PBS -j oe
#PBS -l select=2:ncpus=8:mpiprocs=4:mem=4gb
sleep 3000
