# Everything that these targets install goes into build/, apart from Debian's packages when run as root.
LIBRARY := $(CURDIR)/build/library
export R_LIBS := $(LIBRARY)$(if $(R_LIBS),:$(R_LIBS))
CORES := $(shell getconf _NPROCESSORS_ONLN)

.PHONY: demo install test test-full gpu-problem gpu-check sanitize fuzz lint check bench studies docs site clean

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

gpu-problem: install
	Rscript tests/gpu/export-problem.R build/gpu-problem.txt

gpu-check:
	tools/gpu-check.sh $(ARGS)

sanitize: install
	tools/test-core.sh address,undefined
	tools/test-core.sh thread

fuzz:
	tools/fuzz.sh $(ARGS)

lint: install
	Rscript tools/install-dependencies.R lint
	tools/lint.sh

check: install
	Rscript tools/install-dependencies.R test
	tools/check.sh

bench: install
	tools/bench.sh

studies: install
	studies/run.sh $(ARGS)

docs: install
	Rscript tools/install-dependencies.R docs
	Rscript -e 'Rcpp::compileAttributes(); roxygen2::roxygenise(load_code = "source")'

site: install
	tools/site.sh

clean:
	./cleanup
	rm -rf build src/*.o src/*.so
