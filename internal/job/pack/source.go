package pack

import (
	"context"

	"example.com/kdump/internal/content/soundness"
	"example.com/kdump/internal/content/texture"
	"example.com/kdump/internal/files/folder"
	"example.com/kdump/internal/write/draft"
)

func (j *job) contentOf(file *folder.File) draft.Content {
	j.files = append(j.files, file)
	return file.Content()
}

// checkContent refuses the files that the game could not load.
func (j *job) checkContent(ctx context.Context) error {
	if err := texture.CheckDraft(ctx, j.draft); err != nil {
		return err
	}
	return soundness.CheckDraft(ctx, j.draft, j.Reading, func(err error) { j.warn("%w", err) })
}

// checkEmptyFiles looks at the files that were never read: one may only have begun to arrive.
func (j *job) checkEmptyFiles() error {
	for _, s := range j.files {
		if s.Size == 0 {
			if _, err := s.ReadAt(nil, 0); err != nil {
				return err
			}
		}
	}
	return nil
}
