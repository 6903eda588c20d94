<script setup lang="ts">
// Says which run is on show, and takes its outcomes.
import { computed } from 'vue'
import type { ModelSummary } from '#contract/models'
import type { RunSummary } from '#contract/runs'
import { counted, quoted } from '#core/phrases'
import { needsTarget } from '#core/tasks/by-task'
import { formatMoment } from '#presentation/moments'
import { call } from '../bridge/client'
import { act } from '../state/actions'
import MenuButton from '../ui/MenuButton.vue'
import NoticeBox from '../ui/NoticeBox.vue'
import { addOutcomes } from './follow-up'

const props = defineProps<{ run: RunSummary; model: ModelSummary }>()

const hasTarget = computed(() => needsTarget(props.model.fittedTarget))
const message = computed(() => {
  const { name, rowCount, scoredAt, modelName, outcomesName } = props.run
  const scored = `${quoted(modelName)} scored these ${counted(rowCount, 'row')} of ${quoted(name)} on ${formatMoment(scoredAt)}.`
  if (outcomesName !== null) return `${scored} Their outcomes are from ${quoted(outcomesName)}.`
  const target = quoted(props.model.fittedTarget.name)
  return hasTarget.value
    ? `${scored} To check the predictions, add a file with each row’s ID and its true ${target}.`
    : scored
})

async function browse(): Promise<void> {
  const { run } = props
  const file = await call('app.chooseFile', { kind: 'table' })
  if (file) await addOutcomes(run, file)
}

function remove(): void {
  const { id, name } = props.run
  void act({ title: `Deleting the run of ${quoted(name)}` }, async ({ call }) => {
    await call('runs.delete', { runId: id })
    return `Deleted the run of ${quoted(name)}.`
  })
}
</script>

<template>
  <NoticeBox class="small" tone="info" :message>
    <button v-if="hasTarget" class="button small" @click="browse">Add the outcomes…</button>
    <MenuButton
      class="small"
      aria-label="Actions for this run"
      :items="[{ label: 'Delete this run permanently', run: remove }]"
      >⋯</MenuButton
    >
  </NoticeBox>
</template>
