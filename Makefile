# Everything that these targets install goes into build/, apart from Debian's packages when run as root.
LIBRARY := $(CURDIR)/build/library
export R_LIBS := $(LIBRARY)$(if $(R_LIBS),:$(R_LIBS))
CORES := $(shell getconf _NPROCESSORS_ONLN)

.PHONY: demo test test-full sanitize lint check bench docs install clean

demo: install
	Rscript tools/demo.R

install:
	mkdir -p "$(LIBRARY)"
	Rscript tools/install-dependencies.R run
	MAKEFLAGS=-j$(CORES) R CMD INSTALL --library="$(LIBRARY)" .

test: install
	Rscript tools/install-dependencies.R test
	tools/test-core.sh
	Rscript tools/run-tests.R

test-full:
	tools/test-full.sh

sanitize: install
	tools/test-core.sh address,undefined
	tools/test-core.sh thread

lint: install
	Rscript tools/install-dependencies.R lint
	tools/lint.sh

check: install
	Rscript tools/install-dependencies.R test
	tools/check.sh

bench: install
	tools/bench.sh

docs: install
	Rscript tools/install-dependencies.R docs
	Rscript -e 'Rcpp::compileAttributes(); roxygen2::roxygenise(load_code = "source")'

clean:
	rm -rf build src/*.o src/*/*.o src/*.so
