.PHONY: test
test:
ifdef VERIFY_CYCLES_RUNNING
	sh tests/run.sh
else
	verify-cycles run
endif
