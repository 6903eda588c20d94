<script setup lang="ts">
import type { Outcome } from '#core/model/model'
import { formatCount } from '#contract/wording'
import type { Selection } from '../../state/selection'
import NoticeBox from '../../ui/NoticeBox.vue'

defineProps<{ rows: number[]; task: Outcome['task']; selection?: Selection }>()

const messages: Record<Outcome['task'], string> = {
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
