// Integrated gradients (Sundararajan, Taly and Yan 2017): a row's score, less the typical row's, shared among its columns.
//
// Every kernel is k(s), where s, a dot product or a squared distance, is a sum over the columns. As t goes from 0 to 1 the
// typical row μ turns into x, and a column's part is ∫ Σ aᵢ k′(sᵢ) dsᵢ, counting only its own term of each sᵢ.
// A number moves in a straight line. A level or a text has no values in between: it is the row's own with probability t,
// and else a training row's. For dot products that is a straight line too, but it leaves distances larger.
import { termCount, textsAmong } from '../features/text-feature'
import { tabulate } from '../numeric/arrays'
import { addRow, type Matrix, matrixRow } from '../numeric/matrix'
import { addSparseRow, type SparseColumns, sparseDot, sparseSquaredNorm, transposed } from '../numeric/sparse'
import { sumOf } from '../numeric/statistics'
import type { Predictor } from '../pipeline/model'
import { isRadial, type Kernel, kernelAt } from '../svm/kernel'
import { addTermWeights, dot, machineWeights } from '../svm/linear'
import { type PathSlopes, type PathStart, slopesAlong } from '../svm/simd/path-slopes'
import { type TypicalRow, typicalRow } from './typical-row'

/** What is explained: a weighted sum of machines' scores. */
export type Contrast = { machine: number; share: number }[]

/** A contrast as one function, with a coefficient for every vector of the model. */
export interface Explained {
  coefficients: Float64Array
  /** Under a linear kernel, θ over the dense columns. */
  weights: Float64Array | null
  /** Where the vectors are withheld, θ over the sparse columns, and what each text adds to the typical row's score. */
  text: { termWeights: Float64Array; typicalScores: Float64Array } | null
  /** The typical row's score. */
  typical: number
}

export interface Attribution {
  /** One for each dense prepared column, then one for each text. With the typical score they add up to the row's. */
  parts: number[]
  /** What each of the row's sparse entries adds to its text's part. The rest of that is for the terms that it lacks. */
  entries: number[]
}

/** A text feature, whose sparse columns run from `first` up to `end`. The support vectors stand for its training rows. */
interface TypicalText {
  first: number
  end: number
  /** The mean of ‖x‖². */
  square: number
  /** Each vector's dot product with the mean text. */
  products: Float64Array
}

/** Gauss–Legendre's rule of four points on 0 … 1, as places and weights. */
const GAUSS = [
  [0.0694318442029737, 0.1739274225687269],
  [0.3300094782075719, 0.3260725774312731],
  [0.6699905217924281, 0.3260725774312731],
  [0.9305681557970263, 0.1739274225687269]
]

type Rule = { t: number; weight: number }[]

/** Ever finer, with t = 1 − u². That crowds them near the row, where a vector that is like it makes a peak or a cusp. */
const RULES = [1, 3, 12].map((pieces): Rule =>
  [...Array(pieces).keys()].flatMap((piece) =>
    GAUSS.map(([place, weight]) => {
      const u = (piece + place) / pieces
      return { t: 1 - u * u, weight: (2 * u * weight) / pieces }
    })
  )
)
/** A finer rule is taken while the parts miss the score by this share of their sizes. */
const TOLERANCE = 0.02

export function typicalTexts({ preparation, svm }: Predictor): TypicalText[] {
  const { sparse, rows } = svm.vectors
  if (!sparse) return []
  return textsAmong(preparation.features).map(({ feature, first }) => {
    const end = first + termCount(feature)
    const mean = new Float64Array(sparse.columns)
    let square = 0
    for (let at = sparse.starts[0]; at < sparse.starts[rows]; at++) {
      if (sparse.indexes[at] < first || sparse.indexes[at] >= end) continue
      mean[sparse.indexes[at]] += sparse.values[at] / rows
      square += sparse.values[at] ** 2 / rows
    }
    return { first, end, square, products: tabulate(rows, (vector) => sparseDot(sparse, vector, mean, 0)) }
  })
}

/**
 * For each part, how far its term of a squared distance is the expected one of a mixture, at 1, and not that of a point on
 * the straight line, at 0. A kernel is convex, so the expected distance alone would understate the expected kernel value.
 * Between the two, that of RBF comes out right at the typical row, on average over levels that are equally far apart.
 */
function mixingOf(kernel: Kernel, { variances, choices }: TypicalRow, texts: number): Float64Array {
  const mixing = new Float64Array(variances.length + texts).fill(1, variances.length)
  const square = sumOf(variances) + texts
  // −k″/k′, at a distance of that size.
  const gamma =
    kernel.kind === 'laplace'
      ? (kernel.gamma * Math.sqrt(square) + 1) / (2 * square)
      : 'gamma' in kernel
        ? kernel.gamma
        : 0
  for (const { start, end, shares } of choices) {
    const variance = sumOf(variances.subarray(start, end))
    const apart = (2 * variance) / (1 - sumOf(shares.map((share) => share ** 2)))
    const terms = shares.map(
      (share) => share && -share * Math.log1p((1 - share) * Math.expm1(-gamma * apart))
    )
    mixing.fill(Math.max(0, Math.min(1, sumOf(terms) / gamma / variance - 1)) || 0, start, end)
  }
  return mixing
}

export class Attributor {
  private readonly typical: TypicalRow
  private readonly texts: TypicalText[]
  /** For each sparse column, the vectors that have it. */
  private readonly byTerm: SparseColumns | null
  private readonly radial: boolean
  private readonly mixing: Float64Array
  private readonly start: PathStart
  /** For each part, the typical row's term of s that is the same for every vector. */
  private readonly squaresBefore: Float64Array
  /** That of the latest row. */
  private readonly path: Path

  constructor(private readonly predictor: Predictor) {
    const { kernel, vectors } = predictor.svm
    const { sparse, columns } = vectors
    this.typical = typicalRow(predictor.preparation)
    this.texts = typicalTexts(predictor)
    this.byTerm = sparse ? transposed(sparse) : null
    this.radial = isRadial(kernel.kind)
    this.mixing = mixingOf(kernel, this.typical, this.texts.length)
    const { means, variances } = this.typical
    const starts = tabulate(vectors.rows, (vector) => {
      const row = matrixRow(vectors, vector)
      const texts = sumOf(this.texts.map(({ products }) => products[vector]))
      if (!this.radial) return dot(row, means) + texts
      const dense = row.reduce((sum, cell, column) => sum + (cell - means[column]) ** 2, 0)
      return dense + (sparse ? sparseSquaredNorm(sparse, vector) : 0) - 2 * texts
    })
    this.path = {
      step: new Float64Array(columns),
      terms: NO_TERMS,
      squares: new Float64Array(this.mixing.length)
    }
    this.start = { kernel, vectors, origin: this.radial ? means : new Float64Array(columns), starts }
    this.squaresBefore = tabulate(columns + this.texts.length, (at) =>
      !this.radial ? 0 : at < columns ? this.mixing[at] * variances[at] : this.texts[at - columns].square
    )
  }

  explained(contrast: Contrast): Explained {
    const { kernel, vectors, machines } = this.predictor.svm
    const coefficients = new Float64Array(vectors.rows)
    const weights = kernel.kind === 'linear' ? new Float64Array(vectors.columns) : null
    const dense = { ...vectors, sparse: undefined }
    const before = sumOf(this.squaresBefore)
    const text = this.textWeights(contrast)
    let typical = text ? sumOf(text.typicalScores) : 0
    for (const { machine, share } of contrast) {
      const own = machines[machine]
      typical += share * own.bias
      const denseWeights = own.sparseWeights
        ? machineWeights(this.predictor.svm, own).subarray(0, vectors.columns)
        : own.weights
      denseWeights?.forEach((weight, column) => weights && (weights[column] += share * weight))
      own.vectors.forEach((vector, at) => {
        coefficients[vector] += share * own.coefficients[at]
        if (weights && !own.weights) addRow(dense, vector, share * own.coefficients[at], weights)
      })
    }
    typical += weights
      ? dot(weights, this.typical.means) +
        sumOf(this.texts.map(({ products }) => dot(products, coefficients)))
      : dot(
          coefficients,
          this.start.starts.map((start) => kernelAt(kernel, start + before))
        )
    return { coefficients, weights, text, typical }
  }

  private textWeights(contrast: Contrast): Explained['text'] {
    const { vectors, machines } = this.predictor.svm
    if (!vectors.sparse) return null
    const termWeights = new Float64Array(vectors.sparse.columns)
    const typicalScores = new Float64Array(this.texts.length)
    for (const { machine, share } of contrast) {
      const { sparseWeights } = machines[machine]
      if (!sparseWeights) return null
      addTermWeights(sparseWeights, share, termWeights, vectors.columns)
      sparseWeights.typicalTextScores.forEach((score, text) => (typicalScores[text] += share * score))
    }
    return { termWeights, typicalScores }
  }

  /** `score` is the row's own, by the same contrast. */
  attribute(explained: Explained, matrix: Matrix, row: number, score: number): Attribution {
    const { means } = this.typical
    const { step, squares } = this.path
    const terms = (this.path.terms = matrix.sparse ? termsOfRow(matrix.sparse, row) : NO_TERMS)
    squares.fill(0, step.length)
    for (let column = 0; column < step.length; column++) {
      step[column] = matrix.values[row * step.length + column] - means[column]
      squares[column] = step[column] * step[column]
    }
    terms.indexes.forEach((term, at) => (squares[this.partOfTerm(term)] += terms.values[at] ** 2))
    for (let level = 0; ; level++) {
      const { parts, entries } = this.integrate(explained, RULES[level])
      let missed = score - explained.typical
      let size = 0
      for (const part of parts) {
        missed -= part
        size += Math.abs(part)
      }
      if (!explained.weights && level + 1 < RULES.length && Math.abs(missed) > TOLERANCE * size) continue
      // What a quadrature misses is a slope along the path, of which each column's share goes by its squared step.
      const length = sumOf(squares)
      if (length > 0) for (let at = 0; at < parts.length; at++) parts[at] += missed * (squares[at] / length)
      return { parts, entries }
    }
  }

  private partOfTerm(term: number): number {
    return this.typical.means.length + this.texts.findIndex(({ end }) => term < end)
  }

  private integrate(explained: Explained, rule: Rule): Attribution {
    const { radial, mixing, squaresBefore, byTerm, texts } = this
    const { step, terms, squares } = this.path
    const { text } = explained
    const factor = radial ? -2 : 1
    const { byVector, byNode, byColumn } = explained.weights
      ? { byVector: explained.coefficients, byNode: [], byColumn: explained.weights }
      : this.slopes(explained, rule)
    const parts: number[] = []
    for (let at = 0; at < step.length; at++) parts.push(factor * step[at] * byColumn[at])
    texts.forEach(({ products }, at) =>
      parts.push(-factor * (text?.typicalScores[at] ?? dot(byVector, products)))
    )
    if (radial) {
      const slope = sumOf(byNode)
      const moment = sumOf(byNode.map((sum, node) => sum * rule[node].t))
      for (let at = 0; at < parts.length; at++)
        parts[at] +=
          (mixing[at] * slope + (1 - mixing[at]) * 2 * moment) * squares[at] - slope * squaresBefore[at]
    }
    const entries: number[] = []
    for (let at = 0; byTerm && at < terms.indexes.length; at++) {
      const slope = text?.termWeights[terms.indexes[at]] ?? sparseDot(byTerm, terms.indexes[at], byVector, 0)
      entries.push(factor * terms.values[at] * slope)
      parts[this.partOfTerm(terms.indexes[at])] += entries[at]
    }
    return { parts, entries }
  }

  private slopes({ coefficients }: Explained, rule: Rule): PathSlopes {
    const { step, terms, squares } = this.path
    const { radial, byTerm } = this
    const rates = byTerm && new Float64Array(coefficients.length)
    if (byTerm && rates) {
      terms.indexes.forEach((term, at) => addSparseRow(byTerm, term, terms.values[at], rates, 0))
      for (const { products } of this.texts) products.forEach((product, vector) => (rates[vector] -= product))
    }
    const before = sumOf(this.squaresBefore)
    const after = dot(squares, this.mixing)
    const moving = sumOf(squares) - after
    const nodes = rule.map(({ t, weight }) => ({
      pace: radial ? -2 * t : t,
      offset: radial ? t * t * moving + t * after + (1 - t) * before : 0,
      weight
    }))
    return slopesAlong(this.start, coefficients, step, rates, nodes)
  }
}

type Terms = Pick<SparseColumns, 'indexes' | 'values'>

/** From the typical row to another. */
interface Path {
  /** x − μ over the dense columns. */
  step: Float64Array
  /** The row's sparse entries. */
  terms: Terms
  /** For each part: its step squared, or its text's ‖x‖². */
  squares: Float64Array
}

const NO_TERMS: Terms = { indexes: new Int32Array(0), values: new Float32Array(0) }

function termsOfRow({ starts, indexes, values }: SparseColumns, row: number): Terms {
  return {
    indexes: indexes.subarray(starts[row], starts[row + 1]),
    values: values.subarray(starts[row], starts[row + 1])
  }
}
