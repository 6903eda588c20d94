import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { readers } from './versions'

const customWeights = [{ name: 'gold', weight: 3 }]

test.each([
  ['three-probabilities', 'equal', 'weighted'],
  ['three-probabilities', 'balanced', 'likeliest'],
  ['probabilities', 'balanced', 'weighted'],
  ['probabilities', customWeights, 'likeliest'],
  ['rbf', customWeights, 'weighted']
])(
  'the upgrade from version 1 says how the model %s with weights %j chose its class',
  (name, classWeights, labelBy) => {
    const path = new URL(`../../../e2e/fixtures/1/models/${name}.json`, import.meta.url)
    const stored = JSON.parse(readFileSync(path, 'utf8'))
    stored.model.settings.classWeights = classWeights
    expect(readers[1]!.document.parse(stored).model.settings.labelBy).toBe(labelBy)
  }
)
