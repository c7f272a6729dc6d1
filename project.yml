title: "pt_asqp_ate"
description: >-
  Aspects, opinions, categories, polarities and ratings of Portuguese tourism reviews.
  Set a variable with `spacy project run all . --vars.NAME VALUE`. See docs/training.md.

vars:
  # A folder to read the corpora from, in place of downloading them. ASQP_ASSETS does the same.
  local_assets: ""
  # A Hugging Face name, or a folder.
  encoder: "neuralmind/bert-base-portuguese-cased"
  # The GPU's number, or -1 for the CPU.
  gpu: -1
  config: "configs/joint.cfg"
  seed: 1
  # Batches of 8 texts. 700 are between 6 and 7 passes over ASQP-PT.
  steps: 700
  # The encoder's learning rate, as a fraction of the heads' 0.001.
  rate_factor: 0.03
  # Texts of recombined clauses to add, as a share of the training reviews.
  mixed: 0.6
  # Export fails if it costs more F1 than this on dev.
  export_loss: 0.01

  # The wheel is <lang>_<name>, version <version>+<label>.
  lang: "pt"
  name: "asqp_ate"
  label: "trf"
  # One JSON file, or a folder with train.json, dev.json and test.json.
  corpus: "assets/asqp-pt/train.json"
  # A folder with train.csv and test.csv, the column that folds keep together, and the features.
  ratings: "corpus/minas"
  ratings_group: "place"
  ratings_settings: "configs/classifier.json"

  # For `paper`: "pt_core_news_md" gives the encoder only the noun chunks.
  chunks_from: ""

  # For the benchmarks: the Python of an environment without torch, which spaCy would import.
  plain_python: ""

  second_seed: 0
  student: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
  # Fewer layers make a faster compact model.
  student_layers: 4

  # The Rest-Mex organisers' files, of 2022 or 2023.
  restmex_train: "assets/restmex/2022-train.csv"
  restmex_test: "assets/restmex/2022-test.csv"
  restmex_targets: "--target rating=Polarity --target type=Attraction|Type --target country=Country?"
  # "svm" and "no-prune" are the BUAA paper's model and whole grid.
  search_method: "stacked"
  search_grid: "prune"

workflows:
  all: [fetch, ratings, convert, train, export, train-classifier, assemble, evaluate,
        evaluate-classifier, package]
  build: [convert, train, export, train-classifier, assemble, evaluate, evaluate-classifier, package]
  extractor: [convert, train, export, assemble-extractor, evaluate, package]
  compact: [fetch-booking, pool, second-teacher, teach, student, distil, export-compact,
            evaluate-compact, install-compact]
  paper: [fetch-quads, convert, paper-folds]
  ablation: [fetch, fetch-booking, convert, pool, student, ablate]
  restmex: [search-restmex, evaluate-restmex]

commands:
  - name: fetch
    help: "Download the quad corpus and the rated reviews, or copy them from a local folder"
    script:
      - "python scripts/data.py fetch configs/assets.toml assets asqp-pt minas --local '${vars.local_assets}'"

  - name: ratings
    help: "Split the Minas reviews by place"
    script: ["python scripts/data.py minas assets/minas corpus/minas"]
    deps: [assets/minas]
    outputs: [corpus/minas]

  - name: convert
    help: "Check the quad corpus and write its splits as .spacy files"
    script: ["python scripts/data.py convert '${vars.corpus}' corpus/${vars.name} --lang ${vars.lang}"]
    deps: ["${vars.corpus}"]
    outputs: ["corpus/${vars.name}"]

  - name: train
    help: "Train the encoder, the extractor and the linker"
    script:
      - >-
        python -m spacy train ${vars.config} --output training/${vars.name}/torch
        --gpu-id ${vars.gpu} --system.seed ${vars.seed} --nlp.lang ${vars.lang}
        --paths.train corpus/${vars.name}/train.spacy --paths.dev corpus/${vars.name}/dev.spacy
        --paths.encoder '${vars.encoder}' --training.max_steps ${vars.steps}
        --components.encoder.model.rate_factor ${vars.rate_factor} --corpora.train.mixed ${vars.mixed}
    deps: ["${vars.config}", "corpus/${vars.name}"]
    outputs: ["training/${vars.name}/torch/model-last"]

  - name: export
    help: "Turn the encoder into int8 for ONNX Runtime, and check it on dev"
    script:
      - >-
        python scripts/encoder.py export training/${vars.name}/torch/model-last
        corpus/${vars.name}/dev.spacy training/${vars.name}/onnx --max-loss ${vars.export_loss}
    deps: ["training/${vars.name}/torch/model-last"]
    outputs: ["training/${vars.name}/onnx"]

  - name: train-classifier
    help: "Train the rating and type classifier with the settings of a search"
    script:
      - >-
        python scripts/classifier.py train ${vars.ratings}/train.csv ${vars.ratings_settings}
        training/classifier --target rating --target type --lang ${vars.lang}
        --group-column '${vars.ratings_group}'
    deps: ["${vars.ratings}/train.csv", "${vars.ratings_settings}"]
    outputs: [training/classifier]

  - name: evaluate-classifier
    help: "Score rating and type on the test table"
    script:
      - >-
        python scripts/classifier.py evaluate training/classifier ${vars.ratings}/test.csv
        metrics/classifier.json --target rating --target type
    deps: [training/classifier, "${vars.ratings}/test.csv"]
    outputs: [metrics/classifier.json]

  - name: assemble
    help: "Join the exported extractor and the classifier"
    script:
      - >-
        python scripts/pipeline.py assemble training/${vars.name}/onnx training/${vars.name}/pipeline
        --classifier training/classifier --name ${vars.name} --label '${vars.label}'
    deps: ["training/${vars.name}/onnx", training/classifier]
    outputs: ["training/${vars.name}/pipeline"]

  - name: assemble-extractor
    help: "Name the exported extractor, for a wheel with no classifier"
    script:
      - >-
        python scripts/pipeline.py assemble training/${vars.name}/onnx training/${vars.name}/pipeline
        --name ${vars.name} --label '${vars.label}'
    deps: ["training/${vars.name}/onnx"]
    outputs: ["training/${vars.name}/pipeline"]

  - name: evaluate
    help: "Score the four subtasks on the test split"
    script:
      - >-
        python scripts/pipeline.py evaluate training/${vars.name}/pipeline
        corpus/${vars.name}/test.spacy metrics/${vars.name}.json
    deps: ["training/${vars.name}/pipeline", "corpus/${vars.name}/test.spacy"]
    outputs: ["metrics/${vars.name}.json"]

  - name: package
    help: "Build one wheel with the library and the pipeline"
    script: ["python scripts/pipeline.py wheel training/${vars.name}/pipeline packages/${vars.name}"]
    # No outputs, so it always runs: the library's code may have changed.
    deps: ["training/${vars.name}/pipeline"]

  - name: demo
    help: "Run `build` offline, on the sample corpus and a tiny encoder, in training/demo"
    script: ["python scripts/encoder.py demo training/demo"]

  - name: fetch-booking
    help: "Download the Booking export"
    script:
      - "python scripts/data.py fetch configs/assets.toml assets booking --local '${vars.local_assets}'"

  - name: pool
    help: "Gather and vary the unlabelled texts"
    script:
      - >-
        python scripts/data.py build-pool corpus/${vars.name}/train.spacy assets/minas
        assets/booking/hoteis-portugal.xlsx corpus/compact/pool.jsonl
    deps: ["corpus/${vars.name}/train.spacy", assets/minas, assets/booking]
    outputs: [corpus/compact/pool.jsonl]

  - name: second-teacher
    help: "Train and export the full pipeline again, from another seed"
    script:
      - >-
        python -m spacy train ${vars.config} --output training/second/torch --gpu-id ${vars.gpu}
        --system.seed ${vars.second_seed} --paths.encoder '${vars.encoder}'
        --paths.train corpus/${vars.name}/train.spacy --paths.dev corpus/${vars.name}/dev.spacy
        --training.max_steps ${vars.steps} --corpora.train.mixed ${vars.mixed}
        --components.encoder.model.rate_factor ${vars.rate_factor}
      - >-
        python scripts/encoder.py export training/second/torch/model-last
        corpus/${vars.name}/dev.spacy training/second/onnx --max-loss 0.02
    deps: ["${vars.config}", "corpus/${vars.name}"]
    outputs: [training/second/onnx]

  - name: teach
    help: "Have each teacher label half of the texts"
    script:
      - >-
        python scripts/pipeline.py teach training/second/onnx corpus/compact/pool.jsonl
        corpus/compact/taught1.spacy --part 1 --of 2
      - >-
        python scripts/pipeline.py teach training/${vars.name}/onnx corpus/compact/pool.jsonl
        corpus/compact/taught2.spacy --part 2 --of 2
    deps: ["training/${vars.name}/onnx", training/second/onnx, corpus/compact/pool.jsonl]
    outputs: [corpus/compact/taught1.spacy, corpus/compact/taught2.spacy]

  - name: student
    help: "Cut the small encoder down to a few layers and a Portuguese vocabulary"
    script:
      - >-
        python scripts/encoder.py make-student '${vars.student}' corpus/compact/pool.jsonl
        training/compact/student --layers ${vars.student_layers}
    deps: [corpus/compact/pool.jsonl]
    outputs: [training/compact/student]

  - name: distil
    help: "Train the student on the teachers' labels and the gold training split"
    script:
      - >-
        python -m spacy train configs/compact.cfg --output training/compact/torch --gpu-id ${vars.gpu}
        --paths.dev corpus/${vars.name}/dev.spacy --paths.train
        corpus/compact/taught1.spacy,corpus/compact/taught2.spacy,corpus/${vars.name}/train.spacy,corpus/${vars.name}/train.spacy
    deps: [configs/compact.cfg, training/compact/student, corpus/compact/taught1.spacy,
           corpus/compact/taught2.spacy]
    outputs: [training/compact/torch/model-last]

  - name: export-compact
    help: "Export the student, and join it with the classifier"
    script:
      - >-
        python scripts/encoder.py export training/compact/torch/model-last
        corpus/${vars.name}/dev.spacy training/compact/onnx --max-loss ${vars.export_loss}
      - >-
        python scripts/pipeline.py assemble training/compact/onnx training/compact/pipeline
        --classifier training/classifier --encoder '${vars.student}'
    deps: [training/compact/torch/model-last, training/classifier]
    outputs: [training/compact/pipeline]

  - name: evaluate-compact
    help: "Score the compact model on the test split"
    script:
      - >-
        python scripts/pipeline.py evaluate training/compact/pipeline corpus/${vars.name}/test.spacy
        metrics/compact.json
    deps: [training/compact/pipeline, "corpus/${vars.name}/test.spacy"]
    outputs: [metrics/compact.json]

  - name: install-compact
    help: "Put the compact model and its card in components/pt_asqp_ate"
    script:
      - >-
        python scripts/pipeline.py install training/compact/pipeline metrics/compact.json
        metrics/classifier.json '${vars.encoder}'
    deps: [training/compact/pipeline, metrics/compact.json, metrics/classifier.json]

  - name: fetch-quads
    help: "Download the quad corpus alone"
    script:
      - "python scripts/data.py fetch configs/assets.toml assets asqp-pt --local '${vars.local_assets}'"

  - name: paper-folds
    help: "Run the VerbaNexAI recipe in three folds; the results are in training/paper"
    script:
      - >-
        python scripts/folds.py cross-validate configs/paper.cfg corpus/${vars.name} training/paper --
        --paths.encoder '${vars.encoder}' --gpu-id ${vars.gpu}
        --components.cleaner.chunks_from '"${vars.chunks_from}"'
    deps: [configs/paper.cfg, "corpus/${vars.name}"]
    outputs: [training/paper/scores.json]

  - name: cross-validate
    help: "Cross-validate `config` on train and dev; the results are in training/folds"
    script:
      - >-
        python scripts/folds.py cross-validate ${vars.config} corpus/${vars.name} training/folds --lang ${vars.lang}
        -- --paths.encoder '${vars.encoder}' --gpu-id ${vars.gpu}
    deps: ["${vars.config}", "corpus/${vars.name}"]
    outputs: [training/folds/scores.json]

  - name: ablate
    help: "Cross-validate with and without each part; the results are in training/ablation"
    script:
      - "python -m spacy init config training/ner.cfg --lang ${vars.lang} --pipeline ner --force"
      - "python scripts/folds.py ablate configs/ablation.toml corpus/${vars.name} training/ablation --test"
    deps: [configs/ablation.toml, configs/joint.cfg, "corpus/${vars.name}", training/compact/student]
    outputs: [training/ablation/scores.json]

  - name: benchmark
    help: "Time the shipped model and the one that `all` built beside their peers"
    script:
      - >-
        python scripts/benchmark_pipelines.py corpus/${vars.name} training/${vars.name}/pipeline
        '${vars.encoder}' --python '${vars.plain_python}'
    deps: ["corpus/${vars.name}", "training/${vars.name}/pipeline"]

  - name: benchmark-sizes
    help: "Time each interface on 1, 10,000 and 100,000 reviews, and on long ones"
    script: ["python scripts/benchmark_sizes.py corpus/minas/train.csv --python '${vars.plain_python}'"]
    deps: [corpus/minas]

  - name: normalizer
    help: "Score the normaliser on the Enelvo corpus"
    script:
      - "python scripts/data.py fetch configs/assets.toml assets enelvo --local '${vars.local_assets}'"
      - "python scripts/data.py score-normalizer assets/enelvo/gold.txt metrics/normalizer.json"

  - name: search
    help: "Search the features for rating and type; copy its settings.json over `ratings_settings`"
    script:
      - >-
        python -m asqp search ${vars.ratings}/train.csv --output training/search --target rating
        --target type --lang ${vars.lang} --group-column '${vars.ratings_group}' --method ${vars.search_method} --${vars.search_grid}
    deps: ["${vars.ratings}/train.csv"]
    outputs: [training/search/settings.json]

  - name: search-restmex
    help: "Search and train on a Rest-Mex file; the Spanish pipeline is training/restmex/model"
    script:
      - >-
        python -m asqp search '${vars.restmex_train}' --output training/restmex --lang es
        --title-column Title ${vars.restmex_targets} --method ${vars.search_method} --${vars.search_grid}
    deps: ["${vars.restmex_train}"]
    outputs: [training/restmex/model]

  - name: evaluate-restmex
    help: "Score the Spanish pipeline"
    script:
      - >-
        python scripts/classifier.py evaluate training/restmex/model '${vars.restmex_test}'
        metrics/restmex.json --title-column Title ${vars.restmex_targets}
    deps: [training/restmex/model, "${vars.restmex_test}"]
    outputs: [metrics/restmex.json]

  - name: two-countries
    help: "Make corpus/two-countries, a stand-in for Rest-Mex 2023, from the 2022 files"
    script:
      - "python scripts/data.py fetch configs/assets.toml assets restmex --local '${vars.local_assets}'"
      - >-
        python scripts/data.py two-countries '${vars.restmex_train}' '${vars.restmex_test}'
        assets/restmex/cuba-hotels.xlsx corpus/two-countries
