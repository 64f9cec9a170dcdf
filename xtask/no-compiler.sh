#!/bin/sh
# Stands in for a C compiler and archiver in `cargo xtask cross`. Build scripts for Windows look for the archive.
for argument; do
  case $argument in -out:*) : > "${argument#-out:}" ;; esac
done
