"""Every rule of a study, a file for each phase."""


include: "common.smk"
include: "norms.smk"
include: "counting.smk"
include: "spaces.smk"
include: "mapping.smk"
include: "report.smk"
