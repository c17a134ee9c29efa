package main

import "github.com/spf13/cobra"

func newFindCommand(*app) *cobra.Command { return &cobra.Command{Use: "find", Hidden: true} }
