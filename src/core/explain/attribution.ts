// Splits the difference between a row's score and the typical row's score into one part for each column.
//
// A score is a sum over the kernel's terms, so each term is split by itself. path-integral.ts integrates a plain
// kernel's only term, and a learnt kernel's smooth and rough terms. The learnt kernel's other terms have closed forms.
import { type Matrix, matrixRow, scaleColumns, sliceMatrixRows } from '../numeric/matrix'
import { sumOf } from '../numeric/statistics'
import type { Predictor } from '../pipeline/model'
import type { RadialTerm } from '../svm/learnt-kernel'
import type { Svm } from '../svm/svm'
import { LearntCurves } from './learnt-curves'
import { ManhattanParts } from './manhattan-parts'
import {
  type Attribution,
  combinedCoefficients,
  type Contrast,
  PathIntegral,
  type QuadratureRule,
  typicalTexts
} from './path-integral'
import { type TypicalRow, typicalRow } from './typical-row'

/** Explains any row by one contrast. */
export interface ContrastExplainer {
  typicalScore: number
  /** Splits `score` minus the typical score into parts. `score` is the row's score under the same contrast. */
  attribute(matrix: Matrix, row: number, score: number): Attribution
}

/** One term of a kernel, under one contrast. */
interface TermFunction {
  typicalScore: number
  /** True if a finer rule would change nothing. */
  isExact: boolean
  /** Sets the row to explain. Returns how much of an error in the integral is due to each part, in any unit. */
  setRow(matrix: Matrix, row: number): Float64Array
  integrate(rule: QuadratureRule): Attribution
}

type Term = (contrast: Contrast) => TermFunction

/** Gauss–Legendre's rule of four points on 0 … 1. */
const GAUSS_LEGENDRE = [
  { node: 0.0694318442029737, weight: 0.1739274225687269 },
  { node: 0.3300094782075719, weight: 0.3260725774312731 },
  { node: 0.6699905217924281, weight: 0.3260725774312731 },
  { node: 0.9305681557970263, weight: 0.1739274225687269 }
]

/**
 * Applies the Gauss–Legendre rule to equal pieces of u, where t = 1 − u². That crowds the nodes near the row,
 * where a vector that is like the row makes a peak or a cusp.
 */
function compositeRule(pieces: number): QuadratureRule {
  const rule: QuadratureRule = []
  for (let piece = 0; piece < pieces; piece++) {
    for (const { node, weight } of GAUSS_LEGENDRE) {
      const u = (piece + node) / pieces
      rule.push({ t: 1 - u * u, weight: (2 * u * weight) / pieces })
    }
  }
  return rule
}

/** The rules run from the coarsest to the finest. */
const RULES = [1, 3, 12].map(compositeRule)
/** A finer rule is taken while the parts miss the score by more than this share of their total size. */
const TOLERANCE = 0.02

/** Returns a function that makes a contrast's explainer. Both calls are slow: they read every support vector. */
export function attributorFor(predictor: Predictor): (contrast: Contrast) => ContrastExplainer {
  const terms = termsOf(predictor)
  return (contrast) => {
    const functions = terms.map((term) => term(contrast))
    const bias = sumOf(contrast.map(({ machine, share }) => share * predictor.svm.machines[machine].bias))
    const typicalScore = bias + sumOf(functions.map((term) => term.typicalScore))
    return {
      typicalScore,
      attribute: (matrix, row, score) => attribute(functions, matrix, row, score - typicalScore)
    }
  }
}

/** Finds parts that add up to `difference`. */
function attribute(terms: TermFunction[], matrix: Matrix, row: number, difference: number): Attribution {
  const errorShares = terms.map((term) => term.setRow(matrix, row)).reduce(addInto)
  for (let level = 0; ; level++) {
    const attributions = terms.map((term) => term.integrate(RULES[level]))
    const parts = attributions.map((attribution) => attribution.parts).reduce(addInto)
    let error = difference
    let totalSize = 0
    for (const part of parts) {
      error -= part
      totalSize += Math.abs(part)
    }
    const canRefine = level + 1 < RULES.length && !terms.every(({ isExact }) => isExact)
    if (canRefine && Math.abs(error) > TOLERANCE * totalSize) continue
    const totalShare = sumOf(errorShares)
    if (totalShare > 0) {
      for (let at = 0; at < parts.length; at++) parts[at] += error * (errorShares[at] / totalShare)
    }
    // Only a kernel of one term reads text, so only its first term has entries.
    return { parts, entries: attributions[0].entries }
  }
}

function addInto<List extends number[] | Float64Array>(sums: List, values: List): List {
  for (let at = 0; at < values.length; at++) sums[at] += values[at]
  return sums
}

function termsOf(predictor: Predictor): Term[] {
  const { svm } = predictor
  const { kernel } = svm
  const typical = typicalRow(predictor.preparation)
  if (kernel.kind !== 'learnt')
    return [
      integratedTerm(new PathIntegral({ svm: { ...svm, kernel }, typical, texts: typicalTexts(predictor) }))
    ]

  const curves = new LearntCurves(kernel, svm.vectors)
  const manhattan = new ManhattanParts(kernel.manhattan, svm.vectors, typical)
  return [
    radialTerm(svm, typical, 'rbf', kernel.smooth),
    radialTerm(svm, typical, 'laplace', kernel.rough),
    (contrast) => manhattanTerm(manhattan, combinedCoefficients(svm, contrast)),
    (contrast) => curvesTerm(curves.forCoefficients(combinedCoefficients(svm, contrast)), typical)
  ]
}

function integratedTerm(integral: PathIntegral): Term {
  return (contrast) => {
    const combined = integral.combine(contrast)
    return {
      typicalScore: combined.typicalScore,
      isExact: combined.weights !== null,
      // The error is a slope along the path, so each part's share is its squared step.
      setRow: (matrix, row) => integral.setPathTo(matrix, row),
      integrate: (rule) => integral.integrate(combined, rule)
    }
  }
}

/** Explains a radial term of a learnt kernel, as a plain kernel on scaled columns. */
function radialTerm(
  svm: Svm,
  typical: TypicalRow,
  kind: 'rbf' | 'laplace',
  { height, weights }: RadialTerm
): Term {
  const scales = weights.map(Math.sqrt)
  const scaledTypical = {
    ...typical,
    means: typical.means.map((mean, column) => mean * scales[column]),
    variances: typical.variances.map((variance, column) => variance * weights[column])
  }
  const scaledSvm = { ...svm, kernel: { kind, gamma: 1 }, vectors: scaleColumns(svm.vectors, scales) }
  const plainTerm = integratedTerm(new PathIntegral({ svm: scaledSvm, typical: scaledTypical, texts: [] }))
  return (contrast) => {
    const term = plainTerm(contrast.map(({ machine, share }) => ({ machine, share: share * height })))
    return {
      ...term,
      setRow: (matrix, row) => term.setRow(scaleColumns(sliceMatrixRows(matrix, row, 1), scales), 0)
    }
  }
}

/** A column's part is the difference between its curve at the row and at the typical row. */
function curvesTerm(curveAt: (column: number, cell: number) => number, { means }: TypicalRow): TermFunction {
  const typicalValues = means.map((mean, column) => curveAt(column, mean))
  return exactTerm(sumOf(typicalValues), (cells) =>
    Array.from(cells, (cell, column) => curveAt(column, cell) - typicalValues[column])
  )
}

function manhattanTerm(manhattan: ManhattanParts, coefficients: Float64Array): TermFunction {
  return exactTerm(manhattan.typicalScore(coefficients), (cells) => manhattan.partsOf(cells, coefficients))
}

/** Describes a term whose parts have a closed form. */
function exactTerm(typicalScore: number, partsOf: (cells: Float64Array) => number[]): TermFunction {
  let parts: number[] = []
  return {
    typicalScore,
    isExact: true,
    setRow(matrix, row) {
      parts = partsOf(matrixRow(matrix, row))
      return new Float64Array(parts.length)
    },
    integrate: () => ({ parts, entries: [] })
  }
}
