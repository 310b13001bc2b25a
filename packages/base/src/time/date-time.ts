import * as z from "zod";

const DateTime = z.iso.datetime({ offset: true });

export const isDateTime = (text: string | undefined) => DateTime.safeParse(text).success;
