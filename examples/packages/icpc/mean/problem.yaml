# Given n numbers, print "Mean" and their mean.
problem_format_version: 2025-09
name: Mean
uuid: 7d0c3b1e-52a4-4f0b-9a67-3e1f8c2d5b90
