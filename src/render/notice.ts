import { noticeMarker } from "../gate/record/markers.ts";
import { mentions, prose } from "./markdown.ts";
import type { Notice } from "./notices.ts";

export const renderNotice = ({ key, to, text }: Notice): string =>
  `${noticeMarker(key)}\n${mentions(to)}${prose(text)}`;
