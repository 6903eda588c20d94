<script setup lang="ts">
// The one menu of everything that prepares a table for a model: its steps, and the transforms of its features.
import { useDataset } from '../state/dataset'
import { useLibrary } from '../state/library'
import MenuButton, { type MenuItem } from '../ui/MenuButton.vue'
import { browseForUpdate } from '../update/update-dataset'
import type { DialogKind } from './new-step'
import { stepTitles } from './step-titles'
import { usePreparing } from './use-preparing'

const OFFERED_STEPS: DialogKind[] = [
  'formula',
  'join',
  'summarise',
  'earlier',
  'where',
  'distinct',
  'rename',
  'remove'
]

const dataset = useDataset()
const library = useLibrary()
const preparing = usePreparing()

/** A step changes the table, so it is added where the table is in view. */
function addStep(kind: DialogKind): void {
  library.tab = 'data'
  preparing.step = { kind, index: null }
}

const items: MenuItem[] = [
  { label: 'Stack more files…', run: () => browseForUpdate(dataset.value) },
  ...OFFERED_STEPS.map((kind) => ({ label: `${stepTitles[kind]}…`, run: () => addStep(kind) })),
  { label: 'Transform features: logarithm, rank, weekday…', run: () => (preparing.isTransforming = true) }
]
</script>

<template>
  <MenuButton :items>Prepare <span aria-hidden="true">▾</span></MenuButton>
</template>
