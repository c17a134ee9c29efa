// Package restype knows which resource type the Hedgehog Engine's games give
// each extension in a PAC.
package restype

import "strings"

// Raw is the resource type of an extension that no game is known to use.
const Raw = "ResRawData"

// Of returns the resource type of an extension, which has no leading dot.
func Of(extension string) (name string, known bool) {
	extension = strings.ToLower(extension)
	if name, known = splitExtensions[extension]; known {
		return name, true
	}
	if name, known = rootExtensions[extension]; known {
		return name, true
	}
	return Raw, false
}

// GoesToSplit reports whether the games keep the members of a type in splits.
func GoesToSplit(name string) bool { return splitTypes[name] }

// IsKnown reports whether some extension has a resource type.
func IsKnown(name string) bool { return splitTypes[name] || rootTypes[name] }

// Contradicts returns the type that an extension calls for, if a member with it
// is filed under another one.
func Contradicts(extension, filedUnder string) (expected string, contradicts bool) {
	expected, known := Of(extension)
	return expected, known && expected != filedUnder
}

var splitTypes, rootTypes = typesOf(splitExtensions), typesOf(rootExtensions)

func typesOf(extensions map[string]string) map[string]bool {
	types := map[string]bool{}
	for _, name := range extensions {
		types[name] = true
	}
	return types
}

var splitExtensions = map[string]string{
	"cam-anim":      "ResAnimCameraContainer",
	"cso":           "ResMirageComputeShader",
	"dds":           "ResTexture",
	"lit-anim":      "ResAnimLightContainer",
	"mat-anim":      "ResAnimMaterial",
	"material":      "ResMirageMaterial",
	"model":         "ResModel",
	"pso":           "ResMiragePixelShader",
	"pt-anim":       "ResAnimTexPat",
	"terrain-model": "ResMirageTerrainModel",
	"uv-anim":       "ResAnimTexSrt",
	"vis-anim":      "ResAnimVis",
	"vso":           "ResMirageVertexShader",
}

var rootExtensions = map[string]string{
	"affair":               "ResAffair",
	"aid":                  "ResAnimatedInstance",
	"aism":                 "ResAIStateMachine",
	"anim2d":               "ResAnim2D",
	"anm.hkx":              "ResAnimSkeleton",
	"anm.pxd":              "ResAnimationPxd",
	"asm":                  "ResAnimator",
	"bfnt":                 "ResBitmapFont",
	"bnvib":                "ResVibrationHD",
	"btmesh":               "ResBulletMesh",
	"btsb":                 "ResSoftBody",
	"btsmc":                "ResSkinnedMeshCollider",
	"cemt":                 "ResCyanEffect",
	"cnvrs-meta":           "ResTextMeta",
	"cnvrs-proj":           "ResTextProject",
	"cnvrs-text":           "ResText",
	"cob":                  "ResClipmapOcean",
	"codetbl":              "ResCodeTable",
	"densitypointcloud":    "ResDensityPointCloud",
	"densitysetting":       "ResDensitySetting",
	"dv.bin":               "ResDvRawData",
	"dvscene":              "ResDvScene",
	"effdb":                "ResParticleLocation",
	"fpd":                  "ResFlashLight",
	"fxcol":                "ResFxColFile",
	"fxcol.bin":            "ResFxColFile",
	"gedit":                "ResObjectWorld",
	"gism":                 "ResGismoConfig",
	"gismod":               "ResGismoConfigDesign",
	"gismop":               "ResGismoConfigPlan",
	"grass.bin":            "ResTerrainGrassInfo",
	"heightfield":          "ResHeightField",
	"hhd":                  "ResCustomData",
	"icu":                  "ResIcuData",
	"level":                "ResLevel",
	"lf":                   "ResSHLightField",
	"lft":                  "ResMirageLightField",
	"light":                "ResMirageLight",
	"lua":                  "ResLuaData",
	"mlevel":               "ResMasterLevel",
	"model-instanceinfo":   "ResModelInstanceInfo",
	"msb":                  "ResScript",
	"mx_path":              "ResMxGraph",
	"nextra.bin":           "ResNameExtra",
	"nmc":                  "ResNavMeshConfig",
	"nmt":                  "ResNavMeshTile",
	"occ":                  "ResOcclusionCapsule",
	"okern":                "ResOpticalKerning",
	"path":                 "ResSplinePath",
	"path.bin":             "ResSplinePath",
	"pba":                  "ResPhysicalSkeleton",
	"pccol":                "ResPointcloudCollision",
	"pcmodel":              "ResPointcloudModel",
	"pcrt":                 "ResPointcloudLight",
	"phy.hkx":              "ResHavokMesh",
	"png":                  "ResRawData",
	"pointcloud":           "ResPointcloud",
	"probe":                "ResProbe",
	"pss":                  "ResPss",
	"rfl":                  "ResReflection",
	"scene":                "ResScene",
	"scfnt":                "ResScalableFontSet",
	"shader-list":          "ResShaderList",
	"shlf":                 "ResSHLightField",
	"skl.hkx":              "ResSkeleton",
	"skl.pxd":              "ResSkeletonPxd",
	"svcol":                "ResSvCol",
	"svcol.bin":            "ResSvCol",
	"swif":                 "ResSurfRideProject",
	"terrain-instanceinfo": "ResMirageTerrainInstanceInfo",
	"terrain-material":     "ResTerrainMaterial",
	"vat":                  "ResVertexAnimationTexture",
	"vib":                  "ResVibration",
	"vli":                  "ResVertexLinkInfo",
	"xtb2":                 "ResXTB2Data",
}
