package main

import "github.com/spf13/cobra"

func newTextCommand(*app) *cobra.Command { return &cobra.Command{Use: "text", Hidden: true} }
