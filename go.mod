module example.com/kdump

go 1.26.8
