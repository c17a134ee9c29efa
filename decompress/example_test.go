package decompress_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"

	"github.com/kaitai-io/kaitai_struct_go_runtime/kaitai"

	"example.com/kdump/decompress"
	"example.com/kdump/gen"
)

func Example() {
	archive, err := decompress.Open("../testdata/pak/minimal.pak")
	if err != nil {
		log.Fatal(err)
	}
	defer archive.Close()
	text, err := fs.ReadFile(archive, "a.txt")
	fmt.Printf("%q %v\n", text, err)
	// Output: "hi\n" <nil>
}

func ExampleArchive_Verify() {
	archive, err := decompress.Open("../testdata/pak-wrong/no_trailer.pak")
	if err != nil {
		log.Fatal(err)
	}
	defer archive.Close()
	err = archive.Verify(context.Background()).Err()
	fmt.Println(errors.Is(err, decompress.ErrCorrupt))
	// Output: true
}

// A layer can be handed to the generated parser of its spec.
func ExampleFile_Layers() {
	file, err := decompress.Options{}.OpenFile("../testdata/pac/frontiers_onesplit.pac")
	if err != nil {
		log.Fatal(err)
	}
	defer file.Close()
	for layer, err := range file.Layers() {
		if err != nil {
			log.Fatal(err)
		}
		if layer.Spec == "pac_image" {
			image := gen.NewPacImage()
			err := image.Read(kaitai.NewStream(io.NewSectionReader(layer, 0, layer.Size)), nil, image)
			fmt.Println(layer.Name, image.NumSplits, err)
		}
	}
	// Output:
	// root 1 <nil>
	// split0 0 <nil>
}

// The members of an SFAR are files of their own, which open without being extracted.
func ExampleFile_HoldsArchives() {
	dlc, err := decompress.Open("../testdata/sfar/synthetic_lzma.sfar")
	if err != nil {
		log.Fatal(err)
	}
	defer dlc.Close()
	member, err := dlc.Find("BIOGame/DLC/DLC_Sample/CookedPCConsole/Me3Contents.pcc")
	if err != nil {
		log.Fatal(err)
	}
	content, err := member.Open()
	if err != nil {
		log.Fatal(err)
	}
	inner, err := decompress.NewReader(content, member.Size)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(dlc.HoldsArchives(), inner.IsPackage(), inner.Game)
	// Output: true true ME3
}
