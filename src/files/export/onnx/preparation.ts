// From the user's columns to the prepared rows.
import type { Expression } from '#core/features/expression'
import { type Block, blocksOf, type Preparation, sourceColumns } from '#core/features/preparation'
import { type LevelSource, type SourceColumn, UNSEEN, type ValueSource } from '#core/features/source-column'
import { gapNumbers, levelOffsets } from '../layout'
import type { Graph, Value } from './graph'
import type { Port } from './protobuf'

const inputs: Record<SourceColumn['type'], Pick<Port, 'type' | 'description'>> = {
  number: { type: 'float', description: 'A number; NaN for a gap.' },
  date: { type: 'float', description: 'Days since 1970-01-01; NaN for a gap.' },
  category: { type: 'string', description: 'A level, spelt as in training; empty for a gap.' }
}

function values(graph: Graph, sources: ValueSource[]): Value {
  const markers = sources.map(gapNumbers)
  let given = graph.cast(graph.join(sources.map(({ name }) => name)), 'double')
  for (let turn = 0; markers.some((own) => turn < own.length); turn++) {
    const marker = graph.doubles(markers.map((own) => Math.fround(own[turn] ?? NaN)))
    given = graph.apply('Where', [graph.apply('Equal', [given, marker]), NaN, given])
  }
  return given
}

function level(graph: Graph, source: LevelSource): Value {
  const entries = [
    ...levelOffsets(source),
    ...source.pooled.map((text) => [text, source.levels.length] as const)
  ]
  const offset = graph.apply('LabelEncoder', [source.name], {
    keys_strings: { strings: entries.map(([text]) => text) },
    values_int64s: { ints: entries.map(([, offset]) => offset) },
    default_int64: UNSEEN
  })
  return graph.cast(offset, 'double')
}

function shapeOf(node: Expression): string {
  return 'operand' in node ? `${node.op}(${shapeOf(node.operand)})` : node.op
}

/** Expressions of one shape, side by side, so that a thousand columns need no more operators than one. */
function print(graph: Graph, alike: Expression[]): Value {
  const { op } = alike[0]
  switch (op) {
    case 'value':
      return values(
        graph,
        alike.filter((node) => node.op === op).map(({ source }) => source)
      )
    case 'level':
      return graph.join(alike.filter((node) => node.op === op).map(({ source }) => level(graph, source)))
    case 'fillGaps': {
      const nodes = alike.filter((node) => node.op === op)
      const given = print(
        graph,
        nodes.map(({ operand }) => operand)
      )
      const present = graph.apply('Less', [graph.apply('Abs', [given]), Infinity])
      return graph.apply('Where', [present, given, graph.field(nodes, 'value')])
    }
  }
}

function preparedColumns(graph: Graph, blocks: Block[]): Value {
  const expressions = blocks.map(({ expression }) => expression)
  const [given, { oneHot, names }] = [print(graph, expressions), blocks[0]]
  return oneHot
    ? graph.cast(graph.apply('Equal', [given, graph.doubles([...names.keys()])]), 'double')
    : graph.apply('Div', [
        graph.apply('Sub', [given, graph.field(blocks, 'shift')]),
        graph.field(blocks, 'scale')
      ])
}

/** Declares the inputs, and returns rows × prepared columns. */
export function preparedRows(graph: Graph, preparation: Preparation): Value {
  for (const { name, type } of sourceColumns(preparation))
    graph.inputs.push({ name, shape: [1], ...inputs[type] })
  const blocks = preparation.features.flatMap(blocksOf)
  const groups = [
    ...Map.groupBy(blocks, (block) => (block.oneHot ? block : shapeOf(block.expression))).values()
  ]
  const order = groups.flat().flatMap(({ start, names }) => names.map((_, offset) => start + offset))
  const places = [...order.keys()].sort((a, b) => order[a] - order[b])
  return graph.columns(graph.join(groups.map((group) => preparedColumns(graph, group))), places)
}
