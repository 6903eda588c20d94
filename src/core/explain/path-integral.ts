// Integrated gradients (Sundararajan, Taly and Yan 2017): splits the difference between a row's score and the
// typical row's score into one part for each column.
//
// A plain kernel is k(s), where s, a dot product or a squared distance, is a sum over the columns. As t goes from 0 to
// 1 the typical row μ turns into x, and a column's part is ∫ Σ aᵢ k′(sᵢ) dsᵢ, counting only its own term of each sᵢ. A
// number moves in a straight line. A level or a text has no values in between: it takes the row's value with
// probability t, and otherwise the value of a random training row. For dot products that is a straight line too, but it
// gives larger distances.
import { termCount, textsAmong } from '../features/text-feature'
import { tabulate } from '../numeric/arrays'
import { addRow, type Matrix, matrixRow } from '../numeric/matrix'
import {
  addSparseRow,
  type SparseColumns,
  sparseDot,
  sparseSquaredNorm,
  transposeSparse
} from '../numeric/sparse'
import { sumOf } from '../numeric/statistics'
import type { Predictor } from '../pipeline/model'
import { isRadial, kernelAt, type PlainKernel } from '../svm/kernel'
import { addTermWeights, dot, machineWeights } from '../svm/linear'
import { type PathSlopes, type PathStart, slopesAlong } from '../svm/simd/path-slopes'
import type { Svm } from '../svm/svm'
import type { TypicalRow } from './typical-row'

/** The quantity to explain: a weighted sum of machines' scores. `share` is a machine's weight. */
export type Contrast = { machine: number; share: number }[]

/** A contrast as one function, with a coefficient for every vector of the model. */
export interface ContrastFunction {
  coefficients: Float64Array
  /** θ over the dense columns. Null unless the kernel is linear. */
  weights: Float64Array | null
  /**
   * θ over the sparse columns, and each text's contribution to the typical row's score. Set only if the model was
   * saved without its support vectors.
   */
  text: { termWeights: Float64Array; typicalScores: Float64Array } | null
  /** The typical row's score, without the bias. */
  typicalScore: number
}

export interface Attribution {
  /**
   * One part for each dense prepared column, then one for each text. The parts plus the typical score equal the row's
   * score.
   */
  parts: number[]
  /**
   * What each of the row's sparse entries adds to its text's part. The rest of that part is for the terms that the row
   * lacks.
   */
  entries: number[]
}

/**
 * A text feature, whose sparse columns run from `first` up to `end`. The support vectors stand for its training rows.
 */
interface TypicalText {
  first: number
  end: number
  /** The mean of ‖x‖². */
  square: number
  /** Each vector's dot product with the mean text. */
  products: Float64Array
}

/** The sparse entries of one row. */
type SparseRow = Pick<SparseColumns, 'indexes' | 'values'>

/** The integration path from the typical row to the row being explained. */
interface Path {
  /** x − μ over the dense columns. */
  step: Float64Array
  terms: SparseRow
  /** For each part, its step squared, or its text's ‖x‖². */
  squares: Float64Array
}

export type QuadratureRule = { t: number; weight: number }[]

const NO_TERMS: SparseRow = { indexes: new Int32Array(0), values: new Float32Array(0) }

/** Describes the mean of each text feature over the support vectors. */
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

/** Returns each vector's coefficient in a contrast. */
export function combinedCoefficients({ vectors, machines }: Svm, contrast: Contrast): Float64Array {
  const coefficients = new Float64Array(vectors.rows)
  for (const { machine: index, share } of contrast) {
    const machine = machines[index]
    machine.vectors.forEach((vector, at) => {
      coefficients[vector] += share * machine.coefficients[at]
    })
  }
  return coefficients
}

function sparseRowOf({ starts, indexes, values }: SparseColumns, row: number): SparseRow {
  return {
    indexes: indexes.subarray(starts[row], starts[row + 1]),
    values: values.subarray(starts[row], starts[row + 1])
  }
}

/** Returns −k″/k′ at a squared distance. For the RBF kernel that is γ everywhere. */
function localGamma(kernel: PlainKernel, squaredDistance: number): number {
  if (kernel.kind === 'laplace')
    return (kernel.gamma * Math.sqrt(squaredDistance) + 1) / (2 * squaredDistance)
  return 'gamma' in kernel ? kernel.gamma : 0
}

/**
 * Returns a mixing weight for each part, which blends two ways to compute its term of a squared distance. Weight 1
 * uses the expected value over a mixture of levels, and weight 0 uses a point on the straight line. A kernel is
 * convex, so the expected distance alone would understate the expected kernel value. The weight makes the RBF kernel
 * exact at the typical row, on average over levels that are equally far apart. It is always 0 for a number and 1 for a
 * text.
 */
function mixingWeights(
  kernel: PlainKernel,
  { variances, discreteSpans }: TypicalRow,
  textCount: number
): Float64Array {
  const mixing = new Float64Array(variances.length + textCount).fill(1, variances.length)
  const gamma = localGamma(kernel, sumOf(variances) + textCount)
  for (const { start, end, shares } of discreteSpans) {
    const variance = sumOf(variances.subarray(start, end))
    const squaredLevelDistance = (2 * variance) / (1 - sumOf(shares.map((share) => share ** 2)))
    // Each term is −ln of the expected kernel value from one level, weighted by that level's share.
    const terms = shares.map((share) =>
      share === 0 ? 0 : -share * Math.log1p((1 - share) * Math.expm1(-gamma * squaredLevelDistance))
    )
    const weight = Math.max(0, Math.min(1, sumOf(terms) / gamma / variance - 1))
    mixing.fill(Number.isNaN(weight) ? 0 : weight, start, end)
  }
  return mixing
}

/** A model with a plain kernel, or one radial term of a learnt kernel. */
export interface PlainModel {
  svm: Svm & { kernel: PlainKernel }
  typical: TypicalRow
  texts: TypicalText[]
}

/** Integrates a model's gradient along the path to one row after another. */
export class PathIntegral {
  private readonly svm: PlainModel['svm']
  private readonly typical: TypicalRow
  private readonly texts: TypicalText[]
  /** For each sparse column, the vectors that have it. */
  private readonly vectorsByTerm: SparseColumns | null
  /** True if s is a squared distance, and false if it is a dot product. */
  private readonly radial: boolean
  private readonly mixing: Float64Array
  private readonly pathStart: PathStart
  /** For each part, the typical row's term of s that is the same for every vector. */
  private readonly typicalSquares: Float64Array
  /** The path to the latest row. Its arrays are reused, to save allocations. */
  private readonly path: Path

  constructor({ svm, typical, texts }: PlainModel) {
    const { kernel, vectors } = svm
    const { sparse, columns } = vectors
    this.svm = svm
    this.typical = typical
    this.texts = texts
    this.vectorsByTerm = sparse ? transposeSparse(sparse) : null
    this.radial = isRadial(kernel.kind)
    this.mixing = mixingWeights(kernel, this.typical, this.texts.length)
    this.path = {
      step: new Float64Array(columns),
      terms: NO_TERMS,
      squares: new Float64Array(this.mixing.length)
    }
    this.pathStart = {
      kernel,
      vectors,
      origin: this.radial ? this.typical.means : new Float64Array(columns),
      starts: tabulate(vectors.rows, (vector) => this.argumentAtStart(vector))
    }
    this.typicalSquares = tabulate(columns + this.texts.length, (part) => this.typicalSquare(part))
  }

  /** Returns s between the typical row and a vector, without the terms that are the same for every vector. */
  private argumentAtStart(vector: number): number {
    const { vectors } = this.svm
    const { means } = this.typical
    const row = matrixRow(vectors, vector)
    const textProducts = sumOf(this.texts.map(({ products }) => products[vector]))
    if (!this.radial) return dot(row, means) + textProducts
    const denseDistance = row.reduce((sum, cell, column) => sum + (cell - means[column]) ** 2, 0)
    return denseDistance + (vectors.sparse ? sparseSquaredNorm(vectors.sparse, vector) : 0) - 2 * textProducts
  }

  private typicalSquare(part: number): number {
    if (!this.radial) return 0
    const { variances } = this.typical
    return part < variances.length
      ? this.mixing[part] * variances[part]
      : this.texts[part - variances.length].square
  }

  /** Sums a contrast's machines into one function, which can be reused for every row explained by that contrast. */
  combine(contrast: Contrast): ContrastFunction {
    const { kernel } = this.svm
    const text = this.combineTextWeights(contrast)
    const weights = kernel.kind === 'linear' ? this.combineDenseWeights(contrast) : null
    const coefficients = combinedCoefficients(this.svm, contrast)
    let typicalScore = text ? sumOf(text.typicalScores) : 0

    if (weights) {
      const textScores = this.texts.map(({ products }) => dot(products, coefficients))
      typicalScore += dot(weights, this.typical.means) + sumOf(textScores)
    } else {
      const sharedTerms = sumOf(this.typicalSquares)
      const kernelValues = this.pathStart.starts.map((start) => kernelAt(kernel, start + sharedTerms))
      typicalScore += dot(coefficients, kernelValues)
    }
    return { coefficients, weights, text, typicalScore }
  }

  /** A linear machine may store θ whole, or sparsely, or only as its vectors. */
  private combineDenseWeights(contrast: Contrast): Float64Array {
    const { svm } = this
    const weights = new Float64Array(svm.vectors.columns)
    const denseVectors = { ...svm.vectors, sparse: undefined }
    for (const { machine: index, share } of contrast) {
      const machine = svm.machines[index]
      const storedWeights = machine.sparseWeights ? machineWeights(svm, machine) : machine.weights
      storedWeights?.subarray(0, weights.length).forEach((weight, column) => {
        weights[column] += share * weight
      })
      if (!machine.weights)
        machine.vectors.forEach((vector, at) =>
          addRow(denseVectors, vector, share * machine.coefficients[at], weights)
        )
    }
    return weights
  }

  private combineTextWeights(contrast: Contrast): ContrastFunction['text'] {
    const { vectors, machines } = this.svm
    if (!vectors.sparse) return null
    const termWeights = new Float64Array(vectors.sparse.columns)
    const typicalScores = new Float64Array(this.texts.length)
    for (const { machine, share } of contrast) {
      const { sparseWeights } = machines[machine]
      if (!sparseWeights) return null
      addTermWeights(sparseWeights, share, termWeights, vectors.columns)
      sparseWeights.typicalTextScores.forEach((score, text) => {
        typicalScores[text] += share * score
      })
    }
    return { termWeights, typicalScores }
  }

  /** Sets the row that `integrate` explains. Returns the square of each part's step. */
  setPathTo(matrix: Matrix, row: number): Float64Array {
    const { means } = this.typical
    const { step, squares } = this.path
    for (let column = 0; column < step.length; column++) {
      step[column] = matrix.values[row * step.length + column] - means[column]
      squares[column] = step[column] * step[column]
    }
    const terms = matrix.sparse ? sparseRowOf(matrix.sparse, row) : NO_TERMS
    this.path.terms = terms
    squares.fill(0, step.length)
    terms.indexes.forEach((term, at) => {
      squares[this.partOfTerm(term)] += terms.values[at] ** 2
    })
    return squares
  }

  private partOfTerm(term: number): number {
    return this.typical.means.length + this.texts.findIndex(({ end }) => term < end)
  }

  /** Integrates each part's own term of ds along the path, by one quadrature rule. */
  integrate(contrast: ContrastFunction, rule: QuadratureRule): Attribution {
    const { radial, mixing, typicalSquares, vectorsByTerm, texts } = this
    const { step, terms, squares } = this.path
    const { text } = contrast
    // The dot product x·z enters a squared distance as −2 x·z.
    const factor = radial ? -2 : 1
    const { byVector, byNode, byColumn } = contrast.weights
      ? { byVector: contrast.coefficients, byNode: [], byColumn: contrast.weights }
      : this.slopes(contrast, rule)

    const parts: number[] = []
    for (let at = 0; at < step.length; at++) parts.push(factor * step[at] * byColumn[at])
    // A text's part starts as the effect of removing the typical text. The row's own terms are added below.
    texts.forEach(({ products }, at) =>
      parts.push(-factor * (text?.typicalScores[at] ?? dot(byVector, products)))
    )

    if (radial) {
      // A squared distance also has the row's own square, which grows as t for a mixture and as t² on a straight line.
      const slope = sumOf(byNode)
      const moment = sumOf(byNode.map((sum, node) => sum * rule[node].t))
      for (let at = 0; at < parts.length; at++)
        parts[at] +=
          (mixing[at] * slope + (1 - mixing[at]) * 2 * moment) * squares[at] - slope * typicalSquares[at]
    }

    const entries: number[] = []
    if (!vectorsByTerm) return { parts, entries }
    for (let at = 0; at < terms.indexes.length; at++) {
      const term = terms.indexes[at]
      const slope = text?.termWeights[term] ?? sparseDot(vectorsByTerm, term, byVector, 0)
      entries.push(factor * terms.values[at] * slope)
      parts[this.partOfTerm(term)] += entries[at]
    }
    return { parts, entries }
  }

  /** For each vector, returns how much its dot product with the texts grows from the typical row to this one. */
  private sparseRates(): Float64Array | null {
    const { vectorsByTerm } = this
    if (!vectorsByTerm) return null
    const { terms } = this.path
    const rates = new Float64Array(this.svm.vectors.rows)
    terms.indexes.forEach((term, at) => addSparseRow(vectorsByTerm, term, terms.values[at], rates, 0))
    for (const { products } of this.texts) {
      for (let vector = 0; vector < rates.length; vector++) rates[vector] -= products[vector]
    }
    return rates
  }

  /** Sums the kernel's slopes k′(sᵢ) over the nodes of a rule. */
  private slopes({ coefficients }: ContrastFunction, rule: QuadratureRule): PathSlopes {
    const { step, squares } = this.path
    const { radial } = this
    const typicalSquare = sumOf(this.typicalSquares)
    const mixedSquare = dot(squares, this.mixing)
    const straightSquare = sumOf(squares) - mixedSquare
    const nodes = rule.map(({ t, weight }) => ({
      pace: radial ? -2 * t : t,
      offset: radial ? t * t * straightSquare + t * mixedSquare + (1 - t) * typicalSquare : 0,
      weight
    }))
    return slopesAlong(this.pathStart, coefficients, { step, sparseRates: this.sparseRates(), nodes })
  }
}
