package view

// A place is where a link leads, with the keys that the page has in its URL. A
// link inside the tree leaves out the file and the view.
type place struct {
	File   string `json:"file,omitempty"`
	View   string `json:"view,omitempty"`
	Member string `json:"member,omitempty"`

	// Show is a way to show the member, and Key the path of a value in it.
	Show string `json:"show,omitempty"`
	Key  string `json:"key,omitempty"`

	// These are of the member's tree or, without one, of the file's.
	Field  string `json:"field,omitempty"`
	Layer  string `json:"layer,omitempty"`
	Offset *int64 `json:"offset,omitempty"`
	End    int64  `json:"end,omitempty"`
}

const viewStudy = "study"

// The ways to show a member, which also choose among the members.
const (
	showPicture  = "picture"
	showValues   = "values"
	showDialogue = "dialogue"
)
