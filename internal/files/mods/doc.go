// Package mods turns an installed game, a mod or a plain folder into a [Map] from
// the game's name of a file to the copy that is loaded. It follows the rules of
// the games' loaders and mod managers. No other package pairs files by their paths.
package mods
