-- Where the stage starts.
function Start()
	SetRings(20)
	ShowHint("intro")
end
