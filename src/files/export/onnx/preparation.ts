// From the user's columns to the prepared rows.
import type { Expression, ValueInput } from '#core/features/expression'
import { type Block, blocksOf, type Preparation, sourceColumns } from '#core/features/preparation'
import type { SourceColumn } from '#core/features/source-column'
import { overSources } from '#core/formulas/compute'
import { missingNumbers, levelSpellings, needsDoubles } from '../layout'
import type { Graph, Value } from './graph'
import { binaryInOnnx, isPresent, unaryInOnnx, missingWhereOperandsAre } from './operators'
import type { Port } from './protobuf'

const inputs: Record<SourceColumn['type'], Pick<Port, 'type' | 'description'>> = {
  number: { type: 'float', description: 'A number; NaN for a gap.' },
  date: { type: 'float', description: 'Days since 1970-01-01; NaN for a gap.' },
  category: { type: 'string', description: 'A level, spelt as in training; empty for a gap.' },
  text: { type: 'string', description: 'Free text.' }
}

function values(graph: Graph, sources: ValueInput[]): Value {
  const markers = sources.map(missingNumbers)
  const single = graph.inputs.some(({ type }) => type === 'float')
  const asGiven = (marker: number): number => (single ? Math.fround(marker) : marker)
  let given = graph.cast(graph.join(sources.map(({ name }) => name)), 'double')
  for (let turn = 0; markers.some((own) => turn < own.length); turn++) {
    const marker = graph.doubles(markers.map((own) => asGiven(own[turn] ?? NaN)))
    given = graph.apply('Where', [graph.apply('Equal', [given, marker]), NaN, given])
  }
  return given
}

/** The standard operators cannot trim or change case, so the usual spellings are listed. */
function variants(text: string): string[] {
  const lower = text.trim().toLowerCase()
  const capitalised = [/^./u, /(?<=^|\s)./gu].map((first) =>
    lower.replace(first, (letter) => letter.toUpperCase())
  )
  return [text, lower, lower.toUpperCase(), ...capitalised].flatMap((word) => [
    word,
    ` ${word}`,
    `${word} `,
    ` ${word} `
  ])
}

function level(graph: Graph, node: Expression & { op: 'level' }): Value {
  const spellings = levelSpellings(node, variants)
  const numbers = [...new Set([node.otherwise, ...node.values.values()])]
  const places = new Map(numbers.map((number, place) => [number, place]))
  const place = graph.apply('LabelEncoder', [node.source.name], {
    keys_strings: { strings: spellings.map(({ text }) => text) },
    values_int64s: { ints: spellings.map(({ value }) => places.get(value) ?? 0) },
    default_int64: 0
  })
  return graph.apply('Gather', [graph.doubles(numbers), place])
}

/** Each line is its first height, plus as much of each piece's rise as the value has passed. */
function lines(graph: Graph, given: Value, nodes: (Expression & { op: 'interpolate' })[]): Value {
  const pieces = nodes.reduce((most, { x }) => Math.max(most, x.length - 1), 0)
  const each = (of: (node: (typeof nodes)[number], at: number) => number, padding: number): Value =>
    graph.doubles(
      nodes.flatMap((node) =>
        Array.from({ length: pieces }, (_, at) => (at + 1 < node.x.length ? of(node, at) : padding))
      ),
      [nodes.length, pieces]
    )
  const beyond = graph.apply('Sub', [
    graph.apply('Unsqueeze', [given, graph.integers([2])]),
    each(({ x }, at) => x[at], 0)
  ])
  const passed = graph.apply('Clip', [
    graph.apply('Div', [beyond, each(({ x }, at) => x[at + 1] - x[at], 1)]),
    0,
    1
  ])
  const risen = graph.sum(graph.apply('Mul', [passed, each(({ y }, at) => y[at + 1] - y[at], 0)]), 2, false)
  return graph.apply('Add', [risen, graph.doubles(nodes.map(({ y }) => y[0]))])
}

function shapeOf(node: Expression): string {
  return 'operands' in node
    ? `${'name' in node ? node.name : node.op}(${node.operands.map(shapeOf)})`
    : node.op
}

/** Expressions of one shape, side by side, so that a thousand columns need no more operators than one. */
function print(graph: Graph, alike: Expression[]): Value {
  const [first] = alike
  const all = <Op extends Expression['op']>(op: Op): (Expression & { op: Op })[] =>
    alike.filter((node): node is Expression & { op: Op } => node.op === op)
  const operands = alike.flatMap((node) => ('operands' in node ? [node.operands] : []))
  const [a, b, c] = (operands[0] ?? []).map((_, at) =>
    print(
      graph,
      operands.map((own) => own[at])
    )
  )
  switch (first.op) {
    case 'value':
      return values(
        graph,
        all('value').map(({ source }) => source)
      )
    case 'level':
      return graph.join(all('level').map((node) => level(graph, node)))
    case 'constant':
      return graph.field(all('constant'), 'value')
    case 'fillGaps':
      return graph.apply('Where', [isPresent(graph, a), a, graph.field(all('fillGaps'), 'value')])
    case 'above':
      return graph.apply('Where', [graph.apply('Greater', [a, graph.field(all('above'), 'value')]), a, NaN])
    case 'interpolate':
      return lines(graph, a, all('interpolate'))
    case 'unary':
      return unaryInOnnx[first.name](graph, a)
    case 'binary':
      return binaryInOnnx[first.name](graph, a, b)
    case 'choose':
      return missingWhereOperandsAre(graph, [a], graph.apply('Where', [graph.apply('Equal', [a, 0]), c, b]))
  }
}

function preparedColumns(graph: Graph, blocks: Block[]): Value {
  const expressions = blocks.map(({ expression }) => expression)
  const given = print(graph, expressions)
  const { oneHot, names } = blocks[0]
  return oneHot
    ? graph.cast(graph.apply('Equal', [given, graph.doubles([...names.keys()])]), 'double')
    : graph.apply('Div', [
        graph.apply('Sub', [given, graph.field(blocks, 'shift')]),
        graph.field(blocks, 'scale')
      ])
}

export function declareInputs(graph: Graph, preparation: Preparation, wantsDoubles: boolean): void {
  const doubles = wantsDoubles || needsDoubles(preparation)
  for (const { name, type } of sourceColumns(preparation))
    graph.inputs.push({
      name,
      shape: [1],
      ...inputs[type],
      ...(doubles && type !== 'category' && { type: 'double' })
    })
}

/** Rows × prepared columns. */
export function preparedRows(graph: Graph, preparation: Preparation): Value {
  const rewrite = overSources(preparation)
  const blocks = preparation.features
    .flatMap(blocksOf)
    .map((block) => ({ ...block, expression: rewrite(block.expression) }))
  const groups = [
    ...Map.groupBy(blocks, (block) => (block.oneHot ? block : shapeOf(block.expression))).values()
  ]
  const order = groups.flat().flatMap(({ start, names }) => names.map((_, offset) => start + offset))
  const places = [...order.keys()].sort((a, b) => order[a] - order[b])
  return graph.columns(graph.join(groups.map((group) => preparedColumns(graph, group))), places)
}
