package main

import "github.com/spf13/cobra"

func newViewCommand(*app) *cobra.Command { return &cobra.Command{Use: "view", Hidden: true} }
