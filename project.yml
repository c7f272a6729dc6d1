title: "pt_asqp_ate"
description: >-
  Aspects, opinions, topics, polarities and ratings of tourism reviews.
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
  # Batches of 16 texts.
  steps: 2000
  # The encoder's learning rate, as a fraction of the heads' 0.001.
  rate_factor: 0.06
  # For `all`: the lowest layers, which stay as they are. 0 is slower, and suits a GPU.
  frozen_layers: 4
  # Export fails if it costs more F1 than this on dev.
  export_loss: 0.01
  # A pipeline with a parser, such as pt_core_news_md, to learn noun chunks from.
  chunks_from: ""

  # The wheel is <lang>_<name>, version <version>+<label>.
  lang: "pt"
  name: "asqp_ate"
  label: "trf"
  # One JSON file, or a folder with train.json, dev.json and test.json.
  corpus: "assets/asqp-pt/train.json"
  # A folder with train.csv and test.csv, the column that folds keep together, and the features.
  ratings: "corpus/ratings"
  ratings_group: "place"
  ratings_settings: "configs/classifier.json"

  # The compact model. Its teacher is the full pipeline after `teacher_steps` of the `steps`.
  teacher: "FacebookAI/xlm-roberta-base"
  teacher_steps: 1000
  student: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
  student_layers: 6
  student_width: 384
  student_units: 768
  # In each of two folders. A lesson, which is one of the student's steps, has 1,500 words.
  lessons: 560
  student_steps: 4500

  # The learning rate of all of configs/ner.cfg or configs/spancat.cfg.
  stock_rate: 0.00005
  # The VerbaNexAI recipe's learning rate, and its most batches.
  paper_rate: 0.00002
  paper_steps: 500

  # For the benchmarks: the Python of an environment without torch, which spaCy would import.
  plain_python: ""
  # The Rest-Mex organisers' files, of 2022 or 2023.
  restmex_train: "assets/restmex/2022-train.csv"
  restmex_test: "assets/restmex/2022-test.csv"
  restmex_targets: "--target rating=Polarity --target type=Attraction|Type --target country=Country?"
  # "svm" and "no-prune" are the BUAA paper's model and whole grid.
  search_method: "stacked"
  search_grid: "prune"

  # The files that the encoders learn from, and are checked on.
  train: "corpus/complete/train.spacy,corpus/asqp_ate/train.spacy,corpus/asqp_ate/train.spacy"
  dev: "corpus/complete/dev.spacy,corpus/asqp_ate/dev.spacy"

workflows:
  all: [fetch, ratings, labels, convert, train-both, export-both, train-classifier, assemble, evaluate,
        evaluate-complete, evaluate-classifier, package]
  build: [convert, train, export, train-classifier, assemble, evaluate, evaluate-classifier, package]
  extractor: [convert, train, export, assemble-extractor, evaluate, package]
  stock: [convert, train-stock, train-classifier, assemble-stock, evaluate, package]
  compact: [fetch, ratings, labels, convert, pool, student, teacher, teach, distil,
            export-compact, evaluate-compact, install-compact]
  paper: [fetch-quads, convert, paper-folds]
  ablation: [fetch, labels, convert, pool, student, ablate]
  restmex: [search-restmex, evaluate-restmex]

commands:
  # The data.
  - name: fetch
    help: "Download the corpora, or copy them from a local folder"
    script:
      - >-
        python scripts/data.py fetch configs/assets.toml assets asqp-pt minas booking elche
        opener-es --local '${vars.local_assets}'

  - name: fetch-quads
    help: "Download ASQP-PT alone"
    script:
      - "python scripts/data.py fetch configs/assets.toml assets asqp-pt --local '${vars.local_assets}'"

  - name: ratings
    help: "Split the rated reviews by place"
    script: ["python scripts/data.py ratings assets corpus/labels/written.jsonl corpus/ratings"]
    deps: [assets/minas, assets/booking, assets/elche, corpus/labels/written.jsonl]
    outputs: [corpus/ratings]

  - name: labels
    help: "Join the project's labels to their texts, and write them as JSON and .spacy files"
    script:
      - "python scripts/data.py join-labels corpus/labels assets corpus/joined"
      - "python scripts/data.py convert corpus/joined corpus/complete --chunks-from '${vars.chunks_from}'"
      - "python scripts/data.py convert corpus/joined/asqp-pt.json corpus/more --no-split"
    deps: [corpus/labels, assets/minas, assets/booking, assets/elche]
    outputs: [corpus/joined, corpus/complete, corpus/more]

  - name: convert
    help: "Check `corpus`, and write its splits as .spacy files"
    script: ["python scripts/data.py convert '${vars.corpus}' corpus/${vars.name} --lang ${vars.lang}"]
    deps: ["${vars.corpus}"]
    outputs: ["corpus/${vars.name}"]

  # The full pipeline.
  - name: train-both
    help: "Train the encoder, the extractor and the linker in both schemes"
    script:
      - >-
        python scripts/module.py spacy train '${vars.config}' --output training/${vars.name}/torch
        --gpu-id ${vars.gpu} --system.seed ${vars.seed} --paths.encoder '${vars.encoder}'
        --paths.train ${vars.train} --paths.dev ${vars.dev} --training.max_steps ${vars.steps}
        --components.encoder.model.rate_factor ${vars.rate_factor}
        --components.encoder.model.frozen_layers ${vars.frozen_layers}
    deps: ["${vars.config}", corpus/complete, corpus/asqp_ate]
    outputs: ["training/${vars.name}/torch/model-last"]

  - name: train
    help: "Train them on `corpus` alone"
    script:
      - >-
        python scripts/module.py spacy train '${vars.config}' --output training/${vars.name}/torch
        --gpu-id ${vars.gpu} --system.seed ${vars.seed} --paths.encoder '${vars.encoder}'
        --paths.train corpus/${vars.name}/train.spacy --paths.dev corpus/${vars.name}/dev.spacy
        --training.max_steps ${vars.steps} --training.batcher.size 8 --nlp.lang ${vars.lang}
        --components.encoder.model.rate_factor ${vars.rate_factor}
    deps: ["${vars.config}", "corpus/${vars.name}"]
    outputs: ["training/${vars.name}/torch/model-last"]

  - name: export-both
    help: "Turn the encoder into int8 for ONNX Runtime, and check both schemes on dev"
    script:
      - >-
        python scripts/encoder.py export training/${vars.name}/torch/model-last ${vars.dev}
        training/${vars.name}/onnx --max-loss ${vars.export_loss}
    deps: ["training/${vars.name}/torch/model-last"]
    outputs: ["training/${vars.name}/onnx"]

  - name: export
    help: "The same, checked on `corpus` alone"
    script:
      - >-
        python scripts/encoder.py export training/${vars.name}/torch/model-last
        corpus/${vars.name}/dev.spacy training/${vars.name}/onnx --max-loss ${vars.export_loss}
    deps: ["training/${vars.name}/torch/model-last"]
    outputs: ["training/${vars.name}/onnx"]

  - name: train-classifier
    help: "Train the rating and type classifier, on n-grams and the installed model's quads"
    script:
      - >-
        python scripts/classifier.py train '${vars.ratings}/train.csv' '${vars.ratings_settings}'
        training/classifier --target rating --target type --lang ${vars.lang}
        --group-column '${vars.ratings_group}'
    deps: ["${vars.ratings}/train.csv", "${vars.ratings_settings}"]
    outputs: [training/classifier]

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
    help: "Score the test split of `corpus`"
    script:
      - >-
        python scripts/pipeline.py evaluate training/${vars.name}/pipeline
        corpus/${vars.name}/test.spacy metrics/${vars.name}.json
    deps: ["training/${vars.name}/pipeline", "corpus/${vars.name}/test.spacy"]
    outputs: ["metrics/${vars.name}.json"]

  - name: evaluate-complete
    help: "Score the test split of the complete scheme"
    script:
      - >-
        python scripts/pipeline.py evaluate training/${vars.name}/pipeline corpus/complete/test.spacy
        metrics/complete.json
    deps: ["training/${vars.name}/pipeline", corpus/complete/test.spacy]
    outputs: [metrics/complete.json]

  - name: evaluate-classifier
    help: "Score rating and type on the test table"
    script:
      - >-
        python scripts/classifier.py evaluate training/${vars.name}/pipeline '${vars.ratings}/test.csv'
        metrics/classifier.json --target rating --target type
    deps: ["training/${vars.name}/pipeline", "${vars.ratings}/test.csv"]
    outputs: [metrics/classifier.json]

  - name: package
    help: "Build one wheel with the library and the pipeline"
    script: ["python scripts/pipeline.py wheel training/${vars.name}/pipeline packages/${vars.name}"]
    # No outputs, so it always runs: the library's code may have changed.
    deps: ["training/${vars.name}/pipeline"]

  - name: demo
    help: "Run `build` offline, on the sample corpus and a tiny encoder, in training/demo"
    script: ["python scripts/encoder.py demo training/demo"]

  # spaCy's own components: `config` is configs/ner.cfg or configs/spancat.cfg.
  - name: train-stock
    help: "Train a pipeline over spacy-transformers' own component on `corpus`"
    script:
      - >-
        python scripts/module.py spacy train '${vars.config}' --output training/${vars.name}/stock
        --gpu-id ${vars.gpu} --system.seed ${vars.seed} --paths.encoder '${vars.encoder}'
        --paths.train corpus/${vars.name}/train.spacy --paths.dev corpus/${vars.name}/dev.spacy
        --training.max_steps ${vars.steps} --nlp.lang ${vars.lang}
        --training.optimizer.learn_rate.initial_rate ${vars.stock_rate}
    deps: ["${vars.config}", "corpus/${vars.name}"]
    outputs: ["training/${vars.name}/stock/model-last"]

  - name: assemble-stock
    help: "Join it, still in torch, and the classifier"
    script:
      - >-
        python scripts/pipeline.py assemble training/${vars.name}/stock/model-last
        training/${vars.name}/pipeline --classifier training/classifier --name ${vars.name}
        --label '${vars.label}'
    deps: ["training/${vars.name}/stock/model-last", training/classifier]
    outputs: ["training/${vars.name}/pipeline"]

  # The compact model.
  - name: pool
    help: "Gather the unlabelled texts, and fit the student's vocabulary to them"
    script:
      - >-
        python scripts/compact.py build-pool assets ${vars.train} '${vars.student}'
        tests/data/sentences.tsv corpus/pool/pool.json.gz
      - >-
        python scripts/compact.py fit-vocabulary '${vars.student}' corpus/pool/pool.json.gz
        training/compact/words --words 12000
    deps: [corpus/complete, corpus/asqp_ate]
    outputs: [corpus/pool, training/compact/words]

  - name: student
    help: "Prune the student to its shape, and to the six whole layers that the studies use"
    script:
      - >-
        python scripts/compact.py prune training/compact/words corpus/pool/pool.json.gz
        training/compact/student --layers ${vars.student_layers} --width ${vars.student_width}
        --units ${vars.student_units}
      - >-
        python scripts/compact.py prune training/compact/words corpus/pool/pool.json.gz
        training/compact/wide --layers 6 --width 384 --units 1536
    deps: [training/compact/words]
    outputs: [training/compact/student, training/compact/wide]

  - name: teacher
    help: "Train a full pipeline over `teacher`"
    script:
      - >-
        python scripts/module.py spacy train configs/joint.cfg --output training/compact/teacher
        --gpu-id ${vars.gpu} --system.seed ${vars.seed} --paths.encoder '${vars.teacher}'
        --paths.train ${vars.train} --paths.dev ${vars.dev} --training.max_steps ${vars.teacher_steps}
        --training.optimizer.learn_rate.total_steps ${vars.steps} --training.before_update.last ${vars.steps}
        --components.encoder.model.rate_factor ${vars.rate_factor}
        --components.encoder.model.frozen_layers ${vars.frozen_layers}
    deps: [configs/joint.cfg, corpus/complete, corpus/asqp_ate]
    outputs: [training/compact/teacher/model-last]

  - name: teach
    help: "Have the teacher read variations on the pool"
    script:
      - >-
        python scripts/compact.py teach training/compact/teacher/model-last corpus/pool/pool.json.gz
        training/compact/words training/compact/lessons/1 --seed 1 --count ${vars.lessons} --gpu ${vars.gpu}
      - >-
        python scripts/compact.py teach training/compact/teacher/model-last corpus/pool/pool.json.gz
        training/compact/words training/compact/lessons/2 --seed 2 --count ${vars.lessons} --gpu ${vars.gpu}
    deps: [training/compact/teacher/model-last, corpus/pool]
    outputs: [training/compact/lessons]

  - name: distil
    help: "Train the student on the teacher's lessons and the labelled corpora"
    script:
      - >-
        python scripts/compact.py distil configs/compact.cfg training/compact/lessons
        training/compact/torch --gpu ${vars.gpu} -- --paths.train ${vars.train} --paths.dev ${vars.dev}
        --training.max_steps ${vars.student_steps}
    deps: [configs/compact.cfg, training/compact/student, training/compact/lessons]
    outputs: [training/compact/torch]

  - name: export-compact
    help: "Export the student, and join it with a classifier that has learnt from its quads"
    script:
      - >-
        python scripts/encoder.py export training/compact/torch ${vars.dev} training/compact/onnx
        --max-loss ${vars.export_loss}
      - >-
        python scripts/classifier.py train corpus/ratings/train.csv '${vars.ratings_settings}'
        training/compact/classifier --target rating --target type --group-column place
        --reader training/compact/onnx
      - >-
        python scripts/pipeline.py assemble training/compact/onnx training/compact/pipeline
        --classifier training/compact/classifier --encoder '${vars.student}' --window 160
    deps: [training/compact/torch, corpus/ratings, "${vars.ratings_settings}"]
    outputs: [training/compact/pipeline]

  - name: evaluate-compact
    help: "Score the compact model on every test set"
    script: ["python scripts/compact.py score training/compact/pipeline assets corpus metrics/compact"]
    deps: [training/compact/pipeline]
    outputs: [metrics/compact]

  - name: install-compact
    help: "Put the compact model and its card in components/pt_asqp_ate"
    script: ["python scripts/pipeline.py install training/compact/pipeline metrics/compact '${vars.teacher}'"]
    deps: [training/compact/pipeline, metrics/compact]

  # Studies.
  - name: paper-folds
    help: "Run the VerbaNexAI recipe in three folds; the results are in training/paper"
    script:
      - >-
        python scripts/folds.py cross-validate configs/paper.cfg corpus/${vars.name} training/paper --
        --paths.encoder '${vars.encoder}' --gpu-id ${vars.gpu}
        --components.cleaner.chunks_from '"${vars.chunks_from}"' --training.max_steps ${vars.paper_steps}
        --training.optimizer.learn_rate.initial_rate ${vars.paper_rate}
    deps: [configs/paper.cfg, "corpus/${vars.name}"]
    outputs: [training/paper/scores.json]

  - name: cross-validate
    help: "Cross-validate `config` on train and dev; the results are in training/folds"
    script:
      - >-
        python scripts/folds.py cross-validate '${vars.config}' corpus/${vars.name} training/folds
        --lang ${vars.lang} -- --paths.encoder '${vars.encoder}' --gpu-id ${vars.gpu}
    deps: ["${vars.config}", "corpus/${vars.name}"]
    outputs: [training/folds/scores.json]

  - name: ablate
    help: "Cross-validate with and without each part; the results are in training/ablation"
    script:
      - "python scripts/folds.py ablate configs/ablation.toml corpus/${vars.name} training/ablation --gpu ${vars.gpu}"
    deps: [configs/ablation.toml, configs/joint.cfg, "corpus/${vars.name}", training/compact/wide]
    outputs: [training/ablation/scores.json]

  - name: compare-stock
    help: "Train and time spaCy's `ner` and `spancat` beside the extractor, in training/stock"
    script:
      - >-
        python scripts/folds.py compare-stock corpus/asqp_ate training/stock training/compact/wide
        0.00025 joint:400 ner:400 spancat:200 --split test
    deps: [corpus/asqp_ate, training/compact/wide]

  - name: measure-adapting
    help: "Teach the shipped model a new topic, and compare choosing by doubt and at random"
    script:
      - "python scripts/adapting.py topic pt_asqp_ate assets corpus"
      - "python scripts/adapting.py doubt pt_asqp_ate corpus"
    deps: [corpus/complete, corpus/labels/adapt.jsonl]

  - name: benchmark
    help: "Time the shipped model beside its peers"
    script: ["python scripts/benchmark_pipelines.py corpus --python '${vars.plain_python}'"]
    deps: [corpus/asqp_ate, corpus/complete]

  - name: benchmark-sizes
    help: "Time each interface on 1, 10,000 and 100,000 reviews, and on long ones"
    script: ["python scripts/benchmark_sizes.py corpus/ratings/test.csv --python '${vars.plain_python}'"]
    deps: [corpus/ratings]

  - name: normalizer
    help: "Score the normaliser on the Enelvo corpus"
    script:
      - "python scripts/data.py fetch configs/assets.toml assets enelvo --local '${vars.local_assets}'"
      - "python scripts/data.py score-normalizer assets/enelvo/gold.txt metrics/normalizer.json"

  # The classifier's search.
  - name: search
    help: "Search the features for rating and type; copy its settings.json over `ratings_settings`"
    script:
      - >-
        python scripts/module.py asqp search '${vars.ratings}/train.csv' --output training/search --target rating
        --target type --lang ${vars.lang} --group-column '${vars.ratings_group}' --method ${vars.search_method} --${vars.search_grid}
    deps: ["${vars.ratings}/train.csv"]
    outputs: [training/search/settings.json]

  - name: search-restmex
    help: "Search and train on a Rest-Mex file; the Spanish pipeline is training/restmex/model"
    script:
      - >-
        python scripts/module.py asqp search '${vars.restmex_train}' --output training/restmex --lang es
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
