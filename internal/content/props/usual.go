package props

import (
	"strings"

	"example.com/kdump/internal/content/doc"
)

// What is known of the games' arrays by their names alone.

func byName[T any](groups map[string]T) map[string]T {
	table := map[string]T{}
	for names, value := range groups {
		for name := range strings.FieldsSeq(names) {
			table[name] = value
		}
	}
	return table
}

// usualTypes types an array whose declaration is not at hand, if its bytes fit.
// It gives a type of property or a common struct. Another class may use such a name
// for structs of its own, which have another size.
var usualTypes = byName(map[string]string{
	`LinkedVariables SequenceObjects InterpGroups InterpTracks ReferencedObjects Expressions ReferencedTextures
	Emitters LODLevels Modules Components ClothingAssets Sockets Sequences PrefabArchetypes CoverGoalConstraints
	WeaponProjectiles InstantHitDamageTypes InventoryList CustomActionClasses aInstanceParameters Materials
	StaticMeshComponents LightComponents ClientDestroyedActorContent PathList Attached AnimSets GroupAnimSets
	LinkedEvents ReferencedSoundCues BodySetup Bodies ConstraintSetup m_aBioDynAnimSets
	m_aMaleFaceSets m_aFemaleFaceSets ChildNodes ActorResourceCollection m_lstModules aDecalMaterialParameters
	Targets Streams m_aAllCues IgnoreDamageTypes`: "ObjectProperty",
	"LookupTable LODDistances TargetWeight":                                                                                    "FloatProperty",
	"FaceTriData CompressedTrackOffsets LODMaterialMap BoundsBodies m_lstRowNumbers m_StartingList":                            "IntProperty",
	"m_sRowLabel m_aSpeakerList TrackBoneNames UseTranslationBoneNames VisibleChunkNames VisibleSoonChunkNames LoadChunkNames": "NameProperty",
	"bEnableShadowCasting":                           "BoolProperty",
	"VertexData EdgeDirections FaceNormalDirections": "Vector",
	"PermutedVertexData FacePlaneData":               "Plane",
	"TriangleSorting":                                "ByteProperty",
	"IrrelevantLights":                               "Guid",
})

// onlyOfObjects are those of usualTypes that no class uses for anything else, so that even an empty one is typed.
var onlyOfObjects = byName(map[string]bool{
	"LinkedVariables SequenceObjects InterpGroups InterpTracks ReferencedObjects StaticMeshComponents LightComponents": true,
})

// byPlace has the arrays whose elements are known by their index, to other values, to
// binary data or to the game's code, and those that must stay sorted.
var byPlace = byName(map[string]bool{
	// Conversations and sequences.
	`m_EntryList m_ReplyList m_SpeakerList m_aSpeakerList m_ScriptList m_aScriptList m_aMaleFaceSets m_aFemaleFaceSets
	InputLinks OutputLinks aSpeakerList`: true,
	// Curves and tracks, whose keys are in the order of time.
	"Points Keys m_aTrackKeys m_aGestures EventTrack CutTrack AnimSeqs Sounds ToggleTrack VisibilityTrack": true,
	// Meshes, materials, animation and physics.
	`Materials ClothingAssets LODInfo LODLevels LODMaterialMap TriangleSorting ReferencedTextures Textures Sequences
	TrackBoneNames CompressedTrackOffsets LookupTable VertexData PermutedVertexData FaceTriData FacePlaneData
	BodySetup BoundsBodies Bodies ConstraintSetup Constraints PreCachedPhysScale Children ChildNodes TargetWeight
	m_aMaterials MeshMaterials LFMaterials EdgeDirections FaceNormalDirections SpecificType SpecificValue Types Values`: true,
	// Levels, tables and weapons.
	`Slots FireLinks StaticMeshComponents LightComponents m_sRowLabel m_lstRowNumbers
	WeaponProjectiles WeaponFireTypes InstantHitDamageTypes InstantHitDamage InstantHitMomentum CustomActionClasses`: true,
})

// looseStructs has the arrays of structs whose elements are found by a name or an object in
// them, or are all used alike. In any other, something may refer to an element by its index.
var looseStructs = byName(map[string]bool{
	// Sequences and levels.
	"Links VariableLinks EventLinks StreamingStates IrrelevantLights References LeaveMissionArray": true,
	// Materials, heads and effects.
	`ScalarParameterValues VectorParameterValues TextureParameterValues FontParameterValues InstanceParameters
	Parameters m_aParameters TextureOverrides m_aScalarOverrides m_aColorOverrides m_aTextureOverrides m_aMorphFeatures m_aFinalSkeleton`: true,
	// Collision, sound and what a conversation loads.
	"BoxElems ConvexElems SphereElems SphylElems RTPCs m_aStageDirections m_aBioPreLoadData": true,
})

// shapeOf lets mods add their own elements to an array, unless an element's place is its
// meaning. So it is in an array of amounts or switches, such as one for each rank of a power.
func shapeOf(name Name, a *Array) doc.Shape {
	switch {
	case byPlace[name.Text], a.ElementType == "FloatProperty", a.ElementType == "BoolProperty":
		return doc.List
	case a.ElementType == "StructProperty" && !looseStructs[name.Text]:
		return doc.List
	}
	return doc.Set
}
