# Every key is checked before any job starts. docs/settings.md in the quantmap source lists them.
# The defaults are those of Herbelot & Vecchi (2015).

study: starter # one of `studies`, below
seed: 2015 # of the splits, the folds and word2vec
splits_per_job: 5 # changes how work is divided, never a result

counting:
  contexts: 10000 # the most frequent content words are the columns
  targets: 30000 # and the rows, along with every concept of the norms
  window: sentence # or a number: that many content words either side
  proper_nouns: false

ppmi:
  smoothing: 1.0 # the power of the context totals; 0.75 is common
  shift: 1.0 # its log is taken off every PMI

svd:
  dimensions: 300
  exponent: 1.0 # vectors are U times the singular values to this power

word2vec: # for a space that is `trained` on the study's corpus
  dimensions: 100
  window: 5
  epochs: 15

norms:
  gold: majority # or mean: of the annotators' weights
  kind: drop # or zero: count a KIND label as "no"
  weights: { "no": 0.0, few: 0.05, some: 0.35, most: 0.95, all: 1.0 }

mapping:
  methods: [gp, plsr] # the first is the saved model's; a path to a .py file adds your own
  components: auto # PLSR's: cross-validated inside the training concepts, or a number
  min_frequency: 5 # a word rarer than this in the corpus has no vector there
  vocabulary: 200000 # words of each space that the model keeps

# A study may repeat any group above for itself, as in `svd: {dimensions: 50}`. Its value then
# wins. Files are paths, `builtin:` files of the package, or `pinned:` downloads.
studies:
  starter:
    note: >-
      The starter's corpus is half a million words and its norms are model-labelled, so its
      scores only show the chain running. They say nothing about people's beliefs.
    default_model: false # commands keep to the built-in model, english
    corpora:
      - { path: "builtin:wikipedia", format: mediawiki }
    vectors:
      word2vec: trained
    encoder: null # hf:Xenova/all-MiniLM-L6-v2 gives any word a vector; a 90 MB download
    norm_sets: # on a shared pair, the earlier set wins
      general: { file: "builtin:starter-general.tsv", test_concepts: 22 }
      animals: { file: "builtin:starter-animals.tsv", test_concepts: 6 }
    merged_test_concepts: 25
    splits: 5 # a figure for a paper needs 20 or more
    ablation_splits: 1
    animal_features: [an_animal]
    example_concepts: [horse, eagle, car, piano]
    example_pairs: [[dog, wolf], [ship, boat]]

  paper:
    corpora:
      - { path: data/raw/ukwac, format: ukwac, optional: true }
      - { path: data/raw/wackypedia, format: pukwac, optional: true }
      - { path: data/raw/bnc, format: bnc, optional: true }
      - { path: data/raw/wikipedia, format: wikipedia, optional: true }
    vectors:
      word2vec: pinned:google-news # the norms' own rows; pinned:google-news-full is all 1.7 GB
    encoder: hf:Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9:onnx/model.onnx
    norm_sets:
      qmr: { file: "pinned:qmr", test_concepts: 141 }
      ad: { file: "pinned:ad", test_concepts: 12 }
    merged_test_concepts: 145
    # To edit the alignment, copy data/alignment.tsv from the package and name the copy here.
    alignment: builtin:alignment.tsv
    external_norms: # scored, never trained on
      leuven_animals: { file: "pinned:leuven-animals", maximum: 4 }
      leuven_artifacts: { file: "pinned:leuven-artifacts", maximum: 4 }
      forbes: { file: "pinned:forbes-test", by_split: false }
      coda: { file: "pinned:coda", by_split: false }
    men: pinned:men
    feature_types: pinned:mcrae
    with_english: true
    also_seen_features_only: true
    splits: 20
    ablation_splits: 5
    # A concept is an animal if most or all of it have one of these.
    animal_features:
      [an_animal, a_mammal, a_bird, a_fish, an_insect, a_reptile, an_amphibian, has_a_heart, swims]
    example_concepts: [bear, housefly, plum, cottage]
    example_pairs:
      [[axe, hatchet], [alligator, crocodile], [church, cathedral], [dishwasher, fridge],
       [ape, monkey]]
    compare_with_paper: true

  english: # builds and scores the built-in model
    note: >-
      These norms are model-labelled, so the scores on their held-out concepts measure agreement
      with a language model, on the shared features alone. People's judgements are in the table
      "The saved model, as a user calls it". A language model may have met those in its training.
    vectors: { definition: "builtin:glosses", taxonomy: "builtin:taxonomy" }
    norm_sets:
      english: { file: "builtin:english", test_concepts: 150 }
    mapping: { methods: [gp], components: 100 }
    external_norms:
      leuven_animals: { file: "pinned:leuven-animals" }
      leuven_artifacts: { file: "pinned:leuven-artifacts" }
      forbes_train: { file: "pinned:forbes-train", by_split: false }
      forbes_test: { file: "pinned:forbes-test", by_split: false }
      coda: { file: "pinned:coda", by_split: false }
      ad: { file: "pinned:ad", by_split: false }
      misra: { file: "pinned:misra", by_split: false }
    external_folds: 5
    splits: 3
    ablation_splits: 0
