"""The paper's own figures, in the columns and units of the tables that `tables` writes."""

# fmt: off
TABLE_1 = {
    "DeepONet": (6.05, 5.89, 6.21, 4.60),  # its NURBS-DeepONet
    "Self-attention": (0.35, 0.26, 1.46, 4.27),
    "Cross-attention": (0.13, 0.11, 0.44, 1.68),
    "Hybrid-attention": (0.16, 0.15, 0.67, 2.17),
}
TABLE_2 = {
    "Self-attention": (0.031, 0.027, 0.229, 0.717),
    "Cross-attention": (0.027, 0.027, 0.029, 0.640),
    "Hybrid-attention": (0.076, 0.027, 0.081, 0.440),
}
TABLE_3 = {
    "DeepONet": (1.00, 1.13, 1.84),
    "Point-DeepONet": (1.81, 1.19, 2.97),
    "Self-attention": (0.75, 0.84, 1.55),
    "Cross-attention": (0.69, 0.83, 1.55),
    "Hybrid-attention": (0.71, 0.79, 1.52),
}
TABLE_4 = {
    1: {
        "DeepONet": (0.0896, 0.102, 0.447, 6.49, 2.03, 2.39),
        "Point-DeepONet": (35.2, 37.2, 40.9, 5.17, 10.6, 37.7),
        "Self-attention": (0.0607, 0.0517, 0.216, 1.00, 0.399, 0.676),
        "Cross-attention": (0.0376, 0.0323, 0.138, 0.797, 0.305, 0.648),
        "Hybrid-attention": (0.132, 0.0572, 0.210, 1.06, 0.341, 0.668),
    },
    3: {
        "DeepONet": (6.13, 3.75, 2.22, 128, 46.3, 47.6),
        "Point-DeepONet": (19.7, 3.61, 34.5, 100, 17.4, 33.4),
        "Self-attention": (2.20, 1.38, 0.659, 4.18, 1.70, 3.07),
        "Cross-attention": (1.89, 1.36, 0.439, 4.69, 1.54, 3.41),
        "Hybrid-attention": (3.63, 1.85, 0.589, 3.30, 1.10, 2.64),
    },
    5: {
        "DeepONet": (1.29, 1.64, 7.63, 156, 62.3, 69.5),
        "Point-DeepONet": (0.949, 21.6, 30.7, 93.8, 21.6, 42.3),
        "Self-attention": (0.669, 0.754, 0.728, 6.74, 2.91, 5.63),
        "Cross-attention": (0.783, 0.713, 0.473, 8.11, 2.90, 5.83),
        "Hybrid-attention": (0.737, 0.614, 0.623, 5.02, 2.06, 4.00),
    },
}
TABLE_5 = {
    1: (0.305, 35.8, 45.9, 37.1),
    3: (3.83, 1.54, 9.29, 9.22),
    5: (9.94, 6.51, 2.90, 14.4),
}
TABLE_6 = {
    "vertical": {
        "DeepONet": (26, 7, 48, 21.8),
        "Point-DeepONet": (7, 3, 12, 10.5),
        "Cross-attention": (3.9, 1.8, 7.6, 7.95),
        "Cross-attention, scaled up": (2.3, 1.3, 4.2, 6.19),
    },
    "horizontal": {
        "DeepONet": (24, 4, 26, 20.1),
        "Point-DeepONet": (5, 2, 6, 7.94),
        "Cross-attention": (3.3, 1.2, 4.7, 6.55),
        "Cross-attention, scaled up": (2.0, 0.9, 2.6, 4.91),
    },
    "diagonal": {
        "DeepONet": (6, 5, 16, 12.6),
        "Point-DeepONet": (3, 2, 5, 7.09),
        "Cross-attention": (1.7, 1.1, 3.1, 5.60),
        "Cross-attention, scaled up": (1.2, 0.8, 2.1, 4.58),
    },
}
TABLE_7 = {
    "DeepONet": (1.25, 1.00, 98.8, 64.4),
    "Self-attention": (1.03, 0.78, 6.29, 2.87),
    "Cross-attention": (0.71, 0.71, 3.35, 2.97),
    "Hybrid-attention": (0.73, 0.73, 3.21, 2.14),
}
# fmt: on
