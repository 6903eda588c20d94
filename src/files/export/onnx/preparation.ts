// Builds the ONNX nodes that prepare the input columns, by translating the expressions of core/features/expression.ts.
import { MarginError } from '#core/errors'
import { childrenOf, type Expression, type TextExpression, type ValueInput } from '#core/features/expression'
import { type Block, blocksOf, type Preparation, sourceColumns } from '#core/features/preparation'
import type { SourceColumn } from '#core/features/source-column'
import { formulaInliner } from '#core/formulas/compute'
import { quotedList } from '#core/phrases'
import { levelSpellings, missingNumbers, needsDoubles } from '../layout'
import type { Graph, Value } from './graph'
import { binaryInOnnx, isPresent, propagateMissing, unaryInOnnx } from './operators'
import type { Port } from './protobuf'

type NodeOf<Op extends Expression['op']> = Extract<Expression, { op: Op }>

const portsByType: Record<SourceColumn['type'], Pick<Port, 'type' | 'description'>> = {
  number: { type: 'float', description: 'A number, or NaN if it is missing.' },
  date: { type: 'float', description: 'Days since 1970-01-01, or NaN if the date is missing.' },
  category: { type: 'string', description: 'A level, spelt as in training, or empty if it is missing.' },
  text: { type: 'string', description: 'Free text.' }
}

export function declareInputs(graph: Graph, preparation: Preparation, wantsDoubles: boolean): void {
  const usesDoubles = wantsDoubles || needsDoubles(preparation)
  for (const { name, type } of sourceColumns(preparation)) {
    const port: Port = { name, shape: [1], ...portsByType[type] }
    if (usesDoubles && port.type === 'float') port.type = 'double'
    graph.inputs.push(port)
  }
}

/** Returns the matrix of rows × prepared columns. */
export function preparedRows(graph: Graph, preparation: Preparation): Value {
  const inlineFormulas = formulaInliner(preparation)
  const blocks = preparation.features
    .flatMap(blocksOf)
    .map((block) => ({ ...block, expression: inlineFormulas(block.expression) }))
  // Blocks whose expressions have the same shape are printed together. A one-hot block is a group by itself.
  const groups = [
    ...Map.groupBy(blocks, (block) => (block.oneHot ? block : shapeOf(block.expression))).values()
  ]
  const groupedRows = graph.join(groups.map((group) => preparedColumns(graph, group)))
  // The grouping has shuffled the columns, so they are put back in order.
  const preparedIndexes = groups
    .flat()
    .flatMap(({ start, names }) => names.map((_, offset) => start + offset))
  const order = [...preparedIndexes.keys()].sort((a, b) => preparedIndexes[a] - preparedIndexes[b])
  return graph.columns(groupedRows, order)
}

/** Describes an expression's operators, but not its columns and constants, as in "ln(max(value,constant))". */
function shapeOf(node: Expression): string {
  if (!('operands' in node)) return node.op
  const operator = 'name' in node ? node.name : node.op
  return `${operator}(${node.operands.map(shapeOf).join()})`
}

function preparedColumns(graph: Graph, blocks: Block[]): Value {
  const expressions = blocks.map(({ expression }) => expression)
  const values = printSideBySide(graph, expressions)
  const { oneHot, names } = blocks[0]
  if (oneHot) return graph.cast(graph.apply('Equal', [values, graph.doubles([...names.keys()])]), 'double')
  const shifted = graph.apply('Sub', [values, graph.field(blocks, 'shift')])
  return graph.apply('Div', [shifted, graph.field(blocks, 'scale')])
}

/** Prints expressions of the same shape as the columns of one matrix, so that they all share one set of nodes. */
function printSideBySide(graph: Graph, nodes: Expression[]): Value {
  const [first] = nodes
  // All the nodes have the same operator, so this filter only narrows their type.
  const nodesAs = <Op extends Expression['op']>(op: Op): NodeOf<Op>[] =>
    nodes.filter((node): node is NodeOf<Op> => node.op === op)
  const printOperand = (index: number): Value => {
    const operands = nodes.flatMap((node) => ('operands' in node ? [node.operands[index]] : []))
    return printSideBySide(graph, operands)
  }
  const [a, b, c] = 'operands' in first ? first.operands.map((_, index) => printOperand(index)) : []
  switch (first.op) {
    case 'value': {
      const sources = nodesAs('value').map(({ source }) => source)
      return readValues(graph, sources)
    }
    case 'level':
      return graph.join(nodesAs('level').map((node) => lookUpLevel(graph, node)))
    case 'constant':
      return graph.field(nodesAs('constant'), 'value')
    case 'fillMissing':
      return graph.apply('Where', [isPresent(graph, a), a, graph.field(nodesAs('fillMissing'), 'value')])
    case 'above': {
      const isAbove = graph.apply('Greater', [a, graph.field(nodesAs('above'), 'value')])
      return graph.apply('Where', [isAbove, a, NaN])
    }
    case 'interpolate':
      return interpolate(graph, a, nodesAs('interpolate'))
    case 'unary':
      return unaryInOnnx[first.name](graph, a)
    case 'binary':
      return binaryInOnnx[first.name](graph, a, b)
    case 'choose':
      return propagateMissing(graph, [a], graph.apply('Where', [graph.apply('Equal', [a, 0]), c, b]))
    case 'measure':
    case 'lookUp':
      throw textFunctionError(first)
  }
}

function textColumnsIn(node: Expression | TextExpression): string[] {
  return node.op === 'cell' ? [node.source.name] : childrenOf(node).flatMap(textColumnsIn)
}

function textFunctionError(node: Expression): MarginError {
  const names = [...new Set(textColumnsIn(node))]
  const subject = names.length > 0 ? `the text of ${quotedList(names)}` : 'a text'
  return new MarginError(
    'no-text-export',
    `A formula of this model works on ${subject}, and ONNX cannot cut, join or search texts. Export it as SQL, or score with “margin predict”.`
  )
}

/** Reads input columns as doubles. A number that marked a missing value in training, such as −999, becomes NaN. */
function readValues(graph: Graph, sources: ValueInput[]): Value {
  const markersBySource = sources.map(missingNumbers)
  const takesFloats = graph.inputs.some(({ type }) => type === 'float')
  const roundLikeInput = (marker: number): number => (takesFloats ? Math.fround(marker) : marker)
  let values = graph.cast(graph.join(sources.map(({ name }) => name)), 'double')
  // Each pass tests one marker of every column. A column with no markers left is compared with NaN, which never
  // matches.
  for (let pass = 0; markersBySource.some((markers) => pass < markers.length); pass++) {
    const passMarkers = graph.doubles(markersBySource.map((markers) => roundLikeInput(markers[pass] ?? NaN)))
    values = graph.apply('Where', [graph.apply('Equal', [values, passMarkers]), NaN, values])
  }
  return values
}

/** The standard operators cannot trim a text or change its case, so the usual spellings are listed. */
function spellingVariants(text: string): string[] {
  const lowerCase = text.trim().toLowerCase()
  const sentenceCase = lowerCase.replace(/^./u, (letter) => letter.toUpperCase())
  const titleCase = lowerCase.replace(/(?<=^|\s)./gu, (letter) => letter.toUpperCase())
  const cases = [text, lowerCase, lowerCase.toUpperCase(), sentenceCase, titleCase]
  return cases.flatMap((word) => [word, ` ${word}`, `${word} `, ` ${word} `])
}

/** A LabelEncoder cannot give doubles, so it gives an index into a list of them. */
function lookUpLevel(graph: Graph, node: NodeOf<'level'>): Value {
  const spellings = levelSpellings(node, spellingVariants)
  const numbers = [...new Set([node.otherwise, ...node.values.values()])]
  const indexByNumber = new Map(numbers.map((number, index) => [number, index]))
  const indexes = graph.apply('LabelEncoder', [node.source.name], {
    keys_strings: { strings: spellings.map(({ text }) => text) },
    values_int64s: { ints: spellings.map(({ value }) => indexByNumber.get(value) ?? 0) },
    default_int64: 0
  })
  return graph.apply('Gather', [graph.doubles(numbers), indexes])
}

/**
 * Computes a piecewise-linear function as its first y, plus each piece's rise times the share of that piece below the
 * value.
 */
function interpolate(graph: Graph, values: Value, nodes: NodeOf<'interpolate'>[]): Value {
  const pieceCount = nodes.reduce((max, { x }) => Math.max(max, x.length - 1), 0)
  // Each table is functions × pieces. A function with fewer pieces is padded with pieces that do not rise.
  const tabulatePieces = (
    cell: (node: NodeOf<'interpolate'>, piece: number) => number,
    padding: number
  ): Value => {
    const cells = nodes.flatMap((node) =>
      Array.from({ length: pieceCount }, (_, piece) =>
        piece + 1 < node.x.length ? cell(node, piece) : padding
      )
    )
    return graph.doubles(cells, [nodes.length, pieceCount])
  }
  const starts = tabulatePieces(({ x }, piece) => x[piece], 0)
  const lengths = tabulatePieces(({ x }, piece) => x[piece + 1] - x[piece], 1)
  const rises = tabulatePieces(({ y }, piece) => y[piece + 1] - y[piece], 0)
  const distances = graph.apply('Sub', [graph.apply('Unsqueeze', [values, graph.integers([2])]), starts])
  const sharesPassed = graph.apply('Clip', [graph.apply('Div', [distances, lengths]), 0, 1])
  const totalRise = graph.sum(graph.apply('Mul', [sharesPassed, rises]), 2, false)
  return graph.apply('Add', [totalRise, graph.doubles(nodes.map(({ y }) => y[0]))])
}
