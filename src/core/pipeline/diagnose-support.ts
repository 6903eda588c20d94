// The check of diagnose.ts for a model in which nearly every row is a support vector.
import { sparseVariance } from '../numeric/matrix'
import { isRadial, kernelAt } from '../svm/kernel'
import { isOnBasis, type Svm } from '../svm/svm'
import type { ModelWithoutWarnings } from './model'
import type { FitNote } from './notes'

const NEARLY_ALL_SHARE = 0.9
const MIN_ROWS = 20
/**
 * The default γ gives a typical pair of rows a kernel value near e⁻². Below e⁻²⁰, rows have practically no effect on
 * each other.
 */
const NEGLIGIBLE_KERNEL_VALUE = Math.exp(-20)

/**
 * Adds a note if nearly every row is a support vector. Either the model memorises its rows because γ is too large, or
 * it underfits because of the setting that `otherCause` names.
 */
export function checkSupportVectors(model: ModelWithoutWarnings, otherCause: 'cost' | 'epsilon'): FitNote[] {
  const { svm, settings, data } = model
  const { kernel, vectors } = svm
  if (data.trainingRows.length < MIN_ROWS || isOnBasis(svm)) return []
  const { clear, onMargin, atBound } = countRowsByCase(svm)
  if (onMargin + atBound < NEARLY_ALL_SHARE * (clear + onMargin + atBound)) return []

  const gammaNote: FitNote[] = [{ code: 'all-support-vectors', cause: 'gamma' }]
  // Under the squared loss every row with any error is a support vector, which in noisy data is nearly all.
  if (settings.loss === 'squared') return isKernelTooNarrow(svm) ? gammaNote : []
  const mostAreOnMargin = onMargin > atBound
  if (kernel.kind === 'rbf' && mostAreOnMargin && !vectors.sparse) return gammaNote
  if (settings.gamma !== null && isKernelTooNarrow(svm)) return gammaNote

  // Even a well-tuned model has most rows on its margin if it uses a kernel with a cusp, or the many columns of free
  // text.
  const hasCusp = kernel.kind === 'laplace' || kernel.kind === 'learnt'
  if ((hasCusp && mostAreOnMargin) || vectors.sparse) return []
  // With ν, the user has chosen the share of support vectors.
  if (settings.nu !== null) return []
  return [{ code: 'all-support-vectors', cause: otherCause }]
}

/** Counts a row once for each machine. With many classes, nearly every row is a support vector of some pair anyway. */
function countRowsByCase({ machines }: Svm): { clear: number; onMargin: number; atBound: number } {
  const counts = { clear: 0, onMargin: 0, atBound: 0 }
  for (const { certificate } of machines) {
    const { clear, on, inside, wrong } = certificate.rowsByCase
    counts.clear += clear
    counts.onMargin += on
    counts.atBound += inside + wrong
  }
  return counts
}

/** True if a radial kernel is almost 0 for a typical pair of support vectors. */
function isKernelTooNarrow({ vectors, kernel }: Svm): boolean {
  if (kernel.kind === 'learnt' || !isRadial(kernel.kind)) return false
  // Each vector of the first half is paired with one of the second half.
  const { values, columns, rows } = vectors
  const pairCount = Math.floor(rows / 2)
  let squares = 0
  for (let cell = 0; cell < pairCount * columns; cell++)
    squares += (values[cell] - values[cell + pairCount * columns]) ** 2
  const meanSquaredDistance = squares / pairCount + 2 * sparseVariance(vectors)
  return kernelAt(kernel, meanSquaredDistance) < NEGLIGIBLE_KERNEL_VALUE
}
