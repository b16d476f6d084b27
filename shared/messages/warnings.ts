import { z } from 'zod';

export const noticeSchema = z.object({ code: z.string(), message: z.string() });
export type Notice = z.infer<typeof noticeSchema>;

export function warning(code: string, applies: boolean, message: string): Notice | null {
  return applies ? { code, message } : null;
}
