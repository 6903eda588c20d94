/** Size limits for a kernel model's SQL, which lists every support vector and has a column for each pair of classes. */
export const sqlKernelLimits = { supportVectors: 10_000, numbers: 500_000, classes: 50, features: 1500 }
