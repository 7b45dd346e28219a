# The environment of every rule under `--sdm conda`. The versions are those of constraints.txt.
channels:
  - conda-forge
dependencies:
  - python=3.11
  - pip
  - pip:
      - Faker==40.83.0
      - ftfy==6.3.1
      - Jinja2==3.1.6
      - matplotlib==3.11.2
      - nicknames==1.0.1
      - nltk==3.10.4
      - numpy==2.4.6
      - openpyxl==3.1.5
      - pandas==3.1.2
      - pooch==1.9.0
      - protobuf==7.37.1
      - psutil==7.2.2
      - pyarrow==27.0.0
      - pydantic==2.14.4
      - PyYAML==6.0.5
      - rank-bm25==0.2.2
      - scipy==1.17.1
      - seaborn==0.13.2
      - sentencepiece==0.2.3
      - seqeval==1.2.2
      - tokenizers==0.23.3
      - torch==2.13.0
      - transformers==5.27.1
