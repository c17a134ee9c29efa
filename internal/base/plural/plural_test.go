package plural_test

import (
	"fmt"

	"example.com/kdump/internal/base/plural"
)

func ExampleCount() {
	fmt.Println(plural.Count(1, "entry"), plural.Count(2, "entry"), plural.Count(0, "key"), plural.Count(3, "match"))
	// Output: 1 entry 2 entries 0 keys 3 matches
}

func ExampleSome() {
	fmt.Println(plural.Some([]string{"a", "b"}))
	fmt.Println(plural.Some([]string{"a", "b", "c", "d", "e"}))
	// Output:
	// a, b
	// a, b, c and 2 more
}
