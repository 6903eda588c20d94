<script setup lang="ts">
// The rows that the model gets most wrong, which may be mistakes in the data. Each is a button that selects its row.
import { formatCount } from '#core/phrases'
import type { SupervisedTask } from '#core/tasks/by-task'
import type { Selection } from '../../state/selection'
import NoticeBox from '../../ui/NoticeBox.vue'

defineProps<{ rows: number[]; task: SupervisedTask; selection?: Selection }>()

const messages: Record<SupervisedTask, string> = {
  classify: 'Possible labelling mistakes, deepest on the wrong side:',
  regress: 'Possible recording mistakes, furthest outside the tube:'
}
</script>

<template>
  <NoticeBox tone="info" :message="messages[task]">
    <button
      v-for="row in rows"
      :key="row"
      class="button small figures"
      :disabled="!selection"
      :aria-pressed="selection?.single === row"
      @click="selection?.pick(row)"
    >
      Row {{ formatCount(row + 1) }}
    </button>
  </NoticeBox>
</template>
