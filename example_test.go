package kdump_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"example.com/kdump"
)

// This changes a value, and saves the package under another name.
func Example() {
	ctx := context.Background()
	f, err := kdump.Open("testdata/pcc/me3_contents.pcc", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer f.Close()
	if err := f.Set(ctx, "Sample.DeskLamp:Watts", "60"); err != nil {
		log.Fatal(err)
	}
	mod, _ := os.MkdirTemp("", "mod")
	defer os.RemoveAll(mod)
	fmt.Println(f.Save(ctx, filepath.Join(mod, "Lamp.pcc")))
	fmt.Println(f.Get(ctx, "Sample.DeskLamp:Watts"))
	// Output:
	// <nil>
	// 60 <nil>
}

// This prints the dialogue of a talk table.
func ExampleFile_Values() {
	f, err := kdump.Open("testdata/pcc/me1_contents.pcc", nil)
	if err != nil {
		log.Fatal(err)
	}
	defer f.Close()
	for v, err := range f.Values(context.Background()) {
		if err != nil {
			log.Fatal(err)
		}
		if v.Type == "text" {
			fmt.Println(v.Address, v.Text)
		}
	}
	// Output:
	// Sample/tlk.BioTlkFile:100 Desk lamp
	// Sample/tlk.BioTlkFile:101 +5% light
}

// This lists the textures of a game's packages, each at its full size.
func ExampleFile_Members() {
	paths, _ := filepath.Glob("testdata/pcc/me3_*.pcc")
	for _, path := range paths {
		f, err := kdump.Open(path, nil)
		if err != nil {
			log.Fatal(err)
		}
		for _, name := range f.Members("texture") {
			if img, err := f.Image(context.Background(), name); err == nil {
				fmt.Println(name, img.Bounds().Size())
			}
		}
		f.Close()
	}
	// Output:
	// Sample/Wall.Texture2D (8,8)
	// Sample/Dot.Texture2D (1,1)
}
