<script setup lang="ts">
// Lists a dataset's steps in plain words, each with its effect and the ways to change it.
import { computed } from 'vue'
import type { DatasetDescription } from '#contract/library'
import type { StepEdit } from '#contract/steps'
import { quotedList } from '#core/phrases'
import { namesMadeBy, type Step, summaryOf } from '#core/steps/step'
import { describeEffect, describeStep, describeStepNote } from '#presentation/steps'
import { isActing } from '../state/actions'
import { useDataset, versionKey } from '../state/dataset'
import MenuButton, { type MenuItem } from '../ui/MenuButton.vue'
import { editSteps } from './edit-steps'

/** A step shows this many of its details. Its dialog has them all. */
const MAX_DETAILS = 3

const props = defineProps<{ description: DatasetDescription }>()
const emit = defineEmits<{ edit: [index: number] }>()

const dataset = useDataset()
const isBusy = computed(() => isActing(versionKey(dataset.value.id)))

function briefDetails(step: Step): string[] {
  if (summaryOf(step)) return [quotedList(namesMadeBy(step), MAX_DETAILS)]
  const { details } = describeStep(step)
  if (details.length <= MAX_DETAILS + 1) return details
  return [...details.slice(0, MAX_DETAILS), `and ${details.length - MAX_DETAILS} more`]
}

const items = computed(() =>
  props.description.steps.map((step, index) => {
    const effect = props.description.effects.at(index)
    return {
      step,
      title: describeStep(step).title,
      details: briefDetails(step),
      effect: effect && describeEffect(effect),
      notes: effect?.notes.filter(({ code }) => code !== 'no-earlier-value').map(describeStepNote) ?? []
    }
  })
)

function change(edit: StepEdit, doing: string, done: string): Promise<void> {
  return editSteps(dataset.value, { versionId: props.description.versionId, edit, doing, done })
}

/** The box shows the stored state, so it changes only once the new version has arrived. */
function toggle(index: number): void {
  const off = !props.description.steps[index].off
  const what = `step ${index + 1} ${off ? 'off' : 'on'}`
  if (!isBusy.value) void change({ type: 'switch', index, off }, `Switching ${what}`, `Switched ${what}`)
}

function menuFor(index: number): MenuItem[] {
  const { steps } = props.description
  const name = `step ${index + 1}`
  const move = (label: string, to: number): MenuItem => ({
    label,
    disabled: to < 0 || to >= steps.length,
    run: () => change({ type: 'move', index, to }, `Moving ${name}`, `Moved ${name}`)
  })
  return [
    { label: 'Edit…', disabled: steps[index].kind === 'selection', run: () => emit('edit', index) },
    move('Move up', index - 1),
    move('Move down', index + 1),
    { label: 'Remove', run: () => change({ type: 'remove', index }, `Removing ${name}`, `Removed ${name}`) }
  ]
}
</script>

<template>
  <ol class="stack gap-12" aria-label="Steps">
    <li v-for="({ step, title, details, effect, notes }, index) in items" :key="index" class="row top gap-6">
      <input
        type="checkbox"
        :checked="!step.off"
        :aria-disabled="isBusy"
        :aria-label="`Run step ${index + 1}`"
        @click.prevent="toggle(index)"
      />
      <div class="stack gap-0 grow breaks" :class="{ muted: step.off }">
        <component
          :is="step.kind === 'selection' ? 'span' : 'button'"
          class="title"
          @click="step.kind !== 'selection' && $emit('edit', index)"
        >
          {{ index + 1 }}. {{ title }}
        </component>
        <p v-for="(detail, line) in details" :key="line" class="small muted">{{ detail }}</p>
        <p v-if="effect || step.off" class="small figures">{{ step.off ? 'Switched off' : effect }}</p>
        <p
          v-for="{ message, isWarning } in notes"
          :key="message"
          class="small"
          :class="isWarning ? 'warn' : 'muted'"
        >
          {{ message }}
        </p>
      </div>
      <MenuButton class="small more" :items="menuFor(index)" :aria-label="`Actions for step ${index + 1}`"
        >⋯</MenuButton
      >
    </li>
  </ol>
</template>

<style scoped>
input[aria-disabled='true'] {
  opacity: 0.5;
  cursor: progress;
}
ol {
  margin: 0;
  padding: 0;
  list-style: none;
}
input {
  flex: none;
  margin: 3px 0 0;
}
.title {
  font-weight: 500;
  text-align: left;
}
button.title:hover {
  color: var(--accent);
}
li :deep(.more) {
  padding: 0 6px;
  border-color: transparent;
}
</style>
