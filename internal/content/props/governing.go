package props

import (
	"math"
	"slices"
	"strings"

	"example.com/kdump/internal/content/classes"
	"example.com/kdump/internal/format/exports"
)

// talkTableSize repeats the number of slots in an export's dialogue.
const talkTableSize = "m_nHashTableSize"

// isDerived tells the properties that the kind of an export's binary data writes when that changes.
func isDerived(class, property string) bool {
	return class == "BioTlkFile" && property == talkTableSize ||
		strings.HasPrefix(class, "Bio2DA") && (property == "m_sRowLabel" || property == "m_lstRowNumbers")
}

// A governor is properties that say how the binary data of some classes is read.
type governor struct {
	classes, properties []string
	// follow returns the data that goes with a changed value, and whether that is sure.
	// Without it, no change is.
	follow func(old, new any, data []byte) (_ []byte, isSure bool)
}

var governors = []governor{
	{append([]string{"TextureMovie"}, exports.TextureClasses...), []string{"SizeX", "SizeY", "Format", "MipTailBaseIdx", "TextureFileCacheName", "TFCFileGuid"}, nil},
	{[]string{"AnimSequence"}, []string{"NumFrames", "CompressedTrackOffsets", "RotationCompressionFormat", "TranslationCompressionFormat", "KeyEncodingFormat"}, nil},
	{[]string{"WwiseStream"}, []string{"Filename"}, nil},
	{[]string{"SoundNodeWave"}, []string{"NumChannels", "SampleRate", "SampleDataSize", "ChannelOffsets", "ChannelSizes"}, nil},
	{[]string{"BioTlkFile"}, []string{talkTableSize}, nil},
	{[]string{"Terrain"}, []string{"NumPatchesX", "NumPatchesY", "NumVerticesX", "NumVerticesY"}, nil},
	{[]string{"SkeletalMesh"}, []string{"bHasVertexColors"}, nil},
	{[]string{"SkeletalMesh"}, []string{"LODInfo"}, keepCount},
	{[]string{"RB_BodySetup"}, []string{"PreCachedPhysScale"}, keepCount},
	{[]string{"Bio2DA", "Bio2DANumberedRows"}, []string{"m_sRowLabel", "m_lstRowNumbers"}, keepPlaces},
	{[]string{"BioDynamicAnimSet"}, []string{"Sequences"}, keepPlaces},
	{[]string{"MaterialInstanceConstant", "MaterialInstanceTimeVarying", "BioMaterialInstanceConstant"}, []string{"bHasStaticPermutationResource"}, announceData},
	{[]string{"StaticMeshCollectionActor", "StaticLightCollectionActor"}, []string{"StaticMeshComponents", "LightComponents"}, moveMatrices},
}

// binaryDataFor returns the export's binary data in step with its new properties, or refuses them.
func (b *builder) binaryDataFor(unchanged func() *Export, list []Property) ([]byte, error) {
	old := b.export
	data, objects, class := old.Data[old.End:], b.reader.objects, b.reader.classOf(old.Member)
	if b.reader.entry(Ref(old.Index)).IsClassDefault { // which has none
		return data, nil
	}
	for _, g := range governors {
		if !slices.ContainsFunc(g.classes, func(name string) bool { return class.DerivesFrom(name) == classes.Yes }) {
			continue
		}
		for _, name := range g.properties {
			before, after := Find(unchanged().Properties, name), Find(list, name)
			isSure := objects.Show(before) == objects.Show(after) || g.follow == nil && len(data) == 0
			if !isSure && g.follow != nil {
				data, isSure = g.follow(before, after, data)
			}
			if isSure {
				continue
			}
			if err := b.draft.Risk("%s says how the export's binary data is read, and the data would no longer fit it", name); err != nil {
				return nil, err
			}
		}
	}
	return data, nil
}

// announceData is for a bool that is true exactly if there is data.
func announceData(_, new any, data []byte) ([]byte, bool) {
	return data, (new == true) == (len(data) > 0)
}

func elementsOf(value any) (elements []any, count int) {
	if a, ok := value.(*Array); ok {
		return a.Elements, a.Count
	}
	return nil, 0
}

// keepCount is for an array that has an element for each item in the data.
func keepCount(old, new any, data []byte) ([]byte, bool) {
	_, before := elementsOf(old)
	_, after := elementsOf(new)
	return data, before == after || len(data) == 0
}

// placesOfElements returns where each name, number or object is in an array.
func placesOfElements(elements []any) map[any][]int {
	places := map[any][]int{}
	for i, element := range elements {
		switch element.(type) {
		case Name, int64, Ref:
			places[element] = append(places[element], i)
		}
	}
	return places
}

// keepPlaces is for an array that the data refers to by index. Elements may be replaced and appended.
func keepPlaces(old, new any, data []byte) ([]byte, bool) {
	before, had := elementsOf(old)
	after, has := elementsOf(new)
	now := placesOfElements(after)
	for element, places := range placesOfElements(before) {
		if now[element] != nil && !slices.ContainsFunc(places, func(i int) bool { return slices.Contains(now[element], i) }) {
			return data, len(data) == 0
		}
	}
	return data, has >= had || len(data) == 0
}

const matrixSize = 16 * WordSize

// moveMatrices is for the components of a collection actor, whose data is a matrix for
// each. A component that is replaced passes its own on. A further one has none, and gets the identity.
func moveMatrices(old, new any, data []byte) (moved []byte, isSure bool) {
	before, had := elementsOf(old)
	after, has := elementsOf(new)
	if len(data) != had*matrixSize || len(before) != had || len(after) != has {
		return data, len(data) == has*matrixSize && had != has // it mends them
	}
	places, isSure := placesOfElements(before), true
	for i, element := range after {
		ref, _ := element.(Ref)
		switch from, isOld := places[ref]; {
		case had == has && (!isOld || ref == 0):
			moved = append(moved, data[i*matrixSize:][:matrixSize]...)
		case len(from) > 0:
			moved, places[ref] = append(moved, data[from[0]*matrixSize:][:matrixSize]...), from[1:]
		default:
			isSure = false
			for _, number := range [16]float32{0: 1, 5: 1, 10: 1, 15: 1} {
				moved = little.AppendUint32(moved, math.Float32bits(number))
			}
		}
	}
	return moved, isSure
}
