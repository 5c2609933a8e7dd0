library(tfgatenet)

cohort <- read_cbioportal(system.file("extdata", "simulated_study", package = "tfgatenet"))
print(cohort)

# The simulated genes have a prior of their own, so that nothing is downloaded. Real genes need no `pathways`.
priors <- example_cohort()$priors
model <- fit(cohort, tf_gatenet(pathways = priors$pathways, regulators = priors$regulators))
print(model)
print(assess(model))
print(predict(model, cohort[1:5, ]))

report <- write_report(model, file.path("build", "demo-report.html"), title = "A simulated study")
cat("Open the report in a browser:", normalizePath(report), "\n")
