import { type Matrix, sliceMatrixRows } from '../../numeric/matrix'
import { isRadial } from '../kernel'
import type { ScoringModel } from '../svm'
import type { Heap } from './heap'
import type { Address } from './module'
import { type Packing, packRows } from './packing'
import { panelRows, panelsFor, type Space } from './space'
import type { RowScorer } from './sparse-scorer'

/** The largest error in a score that single precision may cause. Above it, the model is scored in double precision. */
const allowedNoise = 5e-5
/** The kernel values of one block of rows against every vector should stay in the processor's cache. */
const blockBytes = 2 ** 19
const minBlockPanels = 4
const maxBlockPanels = 16
/**
 * The number of vectors processed at a time for a model with one machine, so that their kernel values fit in
 * the cache.
 */
const vectorsAtOnce = 256
/** The number of machines whose scores fill one cache line. Their scores are written together. */
const machinesAtOnce = 8

/** A machine in the heap, with `count` vectors. */
interface PackedMachine {
  /** A list of the addresses of the vectors' kernel rows. */
  kernelRows: Address
  coefficients: Address
  count: number
  bias: number
}

/**
 * Computes f(x) = Σ coefficientᵢ k(vectorᵢ, x) + bias for every machine of a model. The vectors are packed
 * once, with room for their kernel values against one block of rows.
 */
export class KernelScorer implements RowScorer {
  private readonly space: Space
  /** The addresses of the vectors' records, and of the room for their kernel rows. */
  private readonly centres: Uint32Array
  private readonly kernelRows: Uint32Array
  private readonly blockRows: number
  private readonly sums: Float64Array
  private readonly machines: PackedMachine[]

  constructor(
    private readonly heap: Heap,
    svm: ScoringModel,
    vectors: Matrix
  ) {
    const { space, addresses } = packVectors(heap, svm, vectors)
    this.space = space
    const onlyMachine = svm.machines.length === 1 ? svm.machines[0] : null
    this.centres = onlyMachine ? heap.words(onlyMachine.vectors.length) : addresses
    onlyMachine?.vectors.forEach((vector, at) => (this.centres[at] = addresses[vector]))
    const kernelRowCount = onlyMachine ? Math.min(vectorsAtOnce, onlyMachine.vectors.length) : vectors.rows
    const panelsThatFit = Math.floor(blockBytes / (kernelRowCount * space.valueBytes * panelRows))
    this.blockRows = panelRows * Math.max(minBlockPanels, Math.min(maxBlockPanels, panelsThatFit))
    this.sums = heap.numbers(machinesAtOnce * this.blockRows)
    this.kernelRows = heap.words(kernelRowCount)
    for (let vector = 0; vector < kernelRowCount; vector++)
      this.kernelRows[vector] = heap.allocate(this.blockRows * space.valueBytes)
    this.machines = svm.machines.map((machine) => ({
      coefficients: heap.copy(machine.coefficients),
      kernelRows: onlyMachine ? this.kernelRows.byteOffset : this.listKernelRows(machine.vectors),
      count: machine.vectors.length,
      bias: machine.bias
    }))
  }

  score(matrix: Matrix, scores: Float64Array): void {
    for (let first = 0; first < matrix.rows; first += this.blockRows) {
      const top = this.heap.top
      const block = sliceMatrixRows(matrix, first, this.blockRows)
      const panels = this.space.packPanels(this.space.packRecords(block).addresses)
      const blockScores = scores.subarray(first * this.machines.length)
      if (this.machines.length === 1) this.scoreOneMachine(panels, block.rows, blockScores)
      else this.scoreManyMachines(panels, block.rows, blockScores)
      this.heap.top = top
    }
  }

  private listKernelRows(vectors: Int32Array): Address {
    const addresses = this.heap.words(vectors.length)
    for (let at = 0; at < addresses.length; at++) addresses[at] = this.kernelRows[vectors[at]]
    return addresses.byteOffset
  }

  private scoreOneMachine(panels: Address, rowCount: number, scores: Float64Array): void {
    const { space, centres, sums, blockRows } = this
    const { fillKernelRows, addKernelRows } = this.heap.routines
    const { kernelRows, coefficients, count, bias } = this.machines[0]
    const panelCount = panelsFor(rowCount)
    sums.fill(bias, 0, blockRows)
    for (let first = 0; first < count; first += vectorsAtOnce) {
      const vectorCount = Math.min(vectorsAtOnce, count - first)
      fillKernelRows(
        space.address,
        panels,
        0,
        panelCount,
        centres.byteOffset + 4 * first,
        kernelRows,
        vectorCount
      )
      addKernelRows(
        space.address,
        kernelRows,
        coefficients + 8 * first,
        vectorCount,
        0,
        panelCount,
        sums.byteOffset
      )
    }
    scores.set(sums.subarray(0, rowCount))
  }

  /** Machines share their vectors, so every vector's kernel row is computed once, before any machine is summed. */
  private scoreManyMachines(panels: Address, rowCount: number, scores: Float64Array): void {
    const { space, centres, sums, machines, blockRows } = this
    const { fillKernelRows, addKernelRows } = this.heap.routines
    const panelCount = panelsFor(rowCount)
    const allKernelRows = this.kernelRows.byteOffset
    fillKernelRows(space.address, panels, 0, panelCount, centres.byteOffset, allKernelRows, centres.length)
    for (let first = 0; first < machines.length; first += machinesAtOnce) {
      const machineCount = Math.min(machinesAtOnce, machines.length - first)
      for (let at = 0; at < machineCount; at++) {
        const { kernelRows, coefficients, count, bias } = machines[first + at]
        const machineSums = sums.byteOffset + 8 * at * blockRows
        sums.fill(bias, at * blockRows, (at + 1) * blockRows)
        addKernelRows(space.address, kernelRows, coefficients, count, 0, panelCount, machineSums)
      }
      for (let row = 0; row < rowCount; row++) {
        const firstScore = row * machines.length + first
        for (let at = 0; at < machineCount; at++) scores[firstScore + at] = sums[at * blockRows + row]
      }
    }
  }
}

/**
 * Packs a model's vectors. The precision depends on the model alone, so that a row's score never depends on its batch.
 */
function packVectors(heap: Heap, { kernel, machines }: ScoringModel, vectors: Matrix): Packing {
  // Only radial kernels allow centring, and only their values fit single precision for any future row.
  if (!isRadial(kernel.kind)) return packRows(heap, vectors, { kernel, precision: 'double', centred: false })
  const top = heap.top
  const packing = packRows(heap, vectors, { kernel, precision: 'single', centred: true })
  const scoreVariance = (machine: ScoringModel['machines'][number]): number =>
    machine.coefficients.reduce((sum, beta, at) => sum + (beta * packing.errors[machine.vectors[at]]) ** 2, 0)
  if (machines.every((machine) => scoreVariance(machine) <= allowedNoise ** 2)) return packing
  heap.top = top
  return packRows(heap, vectors, { kernel, precision: 'double', centred: true })
}
