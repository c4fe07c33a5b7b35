# `make docs` builds the manual as a site in build/site.
site_name: Xomino
site_description: Proved, checked answers to flip games, tilings and exact covers
site_dir: build/site
strict: true
use_directory_urls: false
hooks: [docs/site.py]
exclude_docs: |
  site.py
  __pycache__/

theme:
  name: readthedocs
  highlightjs: false # It would come from another host. Pygments colors the code instead, as the site is built.
  navigation_depth: 2
extra_css:
  - site.css

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

markdown_extensions:
  - pymdownx.highlight:
      noclasses: true
      pygments_style: xcode # which leaves a command's output black
  - pymdownx.superfences:
      relaxed_headers: true # for a file's name after the language, as in "toml tray.toml"
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } } # the same anchors as GitHub's

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [build/reference]
          options:
            extensions: [docs/site.py:ForTheSite]
            heading_level: 3
            members: false
            show_bases: false
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            docstring_section_style: list
            docstring_options:
              warn_unknown_params: false # A puzzle's fields are keywords that pydantic takes.
              warn_missing_types: false

nav:
  - index.md
  - Guides:
      - guides/solve-a-board.md
      - guides/tile.md
      - guides/count-and-sample.md
      - guides/code-distance.md
      - guides/design-and-make.md
      - guides/compare-solvers.md
      - guides/run-the-service.md
  - Kinds of puzzle:
      - kinds/flip.md
      - kinds/tiling.md
      - kinds/edge-matching.md
      - kinds/cover.md
      - kinds/formula.md
      - kinds/code.md
      - kinds/coins.md
  - Reference:
      - reference/commands.md
      - reference/results.md
      - reference/backends.md
      - reference/files.md
      - reference/limits.md
      - reference/library.md
      - reference/service.md
      - reference/windows.md
      - glossary.md
  - Measurements:
      - benchmarks.md
      - record.md
      - study.md
  - For developers:
      - architecture.md
      - extending.md
