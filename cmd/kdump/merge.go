package main

import "github.com/spf13/cobra"

func newMergeCommand(*app) *cobra.Command { return &cobra.Command{Use: "merge", Hidden: true} }
