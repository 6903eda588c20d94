<script setup lang="ts">
// Says what the dataset's steps did to the rows before they were scored.
import { computed } from 'vue'
import type { StepsRun } from '#contract/predict'
import { counted } from '#core/phrases'
import { describeStepNote } from '#presentation/steps'
import NoticeBox from '../ui/NoticeBox.vue'

const props = defineProps<{ run: StepsRun }>()
const allRows = defineModel<boolean>('allRows', { required: true })

const notes = computed(() => props.run.notes.map(describeStepNote))
const message = computed(() => {
  const { stepCount, leftOutRows } = props.run
  const sentences = [`These rows went through ${counted(stepCount, 'step')} of the dataset.`]
  if (leftOutRows > 0) sentences.push(`That left out ${counted(leftOutRows, 'row')}.`)
  return [...sentences, ...notes.value.map((note) => note.message)].join(' ')
})
const isWarning = computed(() => props.run.leftOutRows > 0 || notes.value.some((note) => note.isWarning))
</script>

<template>
  <NoticeBox class="small" :tone="isWarning ? 'warning' : 'info'" :message>
    <button v-if="run.leftOutRows > 0" class="button small" @click="allRows = true">Score every row</button>
    <button v-else-if="allRows" class="button small" @click="allRows = false">
      Score only the rows that the steps keep
    </button>
  </NoticeBox>
</template>
